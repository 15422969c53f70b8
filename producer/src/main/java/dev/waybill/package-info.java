/** The producer. Its additions to Kafka's vocabulary are in {@link dev.waybill.delivery}. */
@NullMarked
package dev.waybill;

import org.jspecify.annotations.NullMarked;
