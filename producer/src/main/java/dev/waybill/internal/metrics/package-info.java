/** Counts what the producer does and offers it under KafkaProducer's metric names. Not public API. */
@NullMarked
package dev.waybill.internal.metrics;

import org.jspecify.annotations.NullMarked;
