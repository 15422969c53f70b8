/** {@code waybill perf}: a load generator with the flags and the result line of Kafka's. */
@NullMarked
package dev.waybill.cli.perf;

import org.jspecify.annotations.NullMarked;
