/** Time, locks and array reuse: small tools that know nothing of Kafka. Not public API. */
@NullMarked
package dev.waybill.internal.support;

import org.jspecify.annotations.NullMarked;
