/** The producer's identity at the brokers: none, an idempotent id, or a transactional one. Not public API. */
@NullMarked
package dev.waybill.internal.engine.producerid;

import org.jspecify.annotations.NullMarked;
