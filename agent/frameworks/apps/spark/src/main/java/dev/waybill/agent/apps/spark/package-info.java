/** Applications that the agent's tests run. */
@NullMarked
package dev.waybill.agent.apps.spark;

import org.jspecify.annotations.NullMarked;
