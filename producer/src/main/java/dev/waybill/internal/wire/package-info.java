/** Kafka's requests and replies as immutable records, with their encodings and error codes. Not public API. */
@NullMarked
package dev.waybill.internal.wire;

import org.jspecify.annotations.NullMarked;
