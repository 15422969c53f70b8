/**
 * The agent's classes that use Kafka's or SLF4J's types. Like the library, they are loaded once for each copy of
 * kafka-clients in the JVM, and they cannot see the rest of the agent.
 */
@NullMarked
package dev.waybill.agent.linked;

import org.jspecify.annotations.NullMarked;
