/** What Waybill adds to Kafka's vocabulary: outcomes, reports, and a writer of bytes. */
@NullMarked
package dev.waybill.delivery;

import org.jspecify.annotations.NullMarked;
