/** What clients send to, and how many records it really holds. */
@NullMarked
package dev.waybill.bench.cluster;

import org.jspecify.annotations.NullMarked;
