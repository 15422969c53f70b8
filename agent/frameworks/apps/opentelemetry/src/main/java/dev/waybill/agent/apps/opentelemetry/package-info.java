/** Applications that the agent's tests run. */
@NullMarked
package dev.waybill.agent.apps.opentelemetry;

import org.jspecify.annotations.NullMarked;
