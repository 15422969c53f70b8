/** Waybill for Kafka Streams. */
@NullMarked
package dev.waybill.streams;

import org.jspecify.annotations.NullMarked;
