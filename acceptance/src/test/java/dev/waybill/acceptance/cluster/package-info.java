/** What takes several brokers, or a cluster that changes under the producer. */
@NullMarked
package dev.waybill.acceptance.cluster;

import org.jspecify.annotations.NullMarked;
