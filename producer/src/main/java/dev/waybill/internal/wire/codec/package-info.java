/** Compression of a batch's records, in the framings that Kafka reads. Not public API. */
@NullMarked
package dev.waybill.internal.wire.codec;

import org.jspecify.annotations.NullMarked;
