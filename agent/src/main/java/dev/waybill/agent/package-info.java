/**
 * The Java agent, which is no API. These classes are on the system class path and know nothing of Kafka's types:
 * whatever does is in {@code dev.waybill.agent.linked}.
 */
@NullMarked
package dev.waybill.agent;

import org.jspecify.annotations.NullMarked;
