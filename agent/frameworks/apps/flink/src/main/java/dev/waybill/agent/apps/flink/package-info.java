/** Applications that the agent's tests run. */
@NullMarked
package dev.waybill.agent.apps.flink;

import org.jspecify.annotations.NullMarked;
