/** Applications that the agent's tests run. */
@NullMarked
package dev.waybill.agent.apps.camel;

import org.jspecify.annotations.NullMarked;
