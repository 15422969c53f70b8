/** The engine's part of a spool: it takes numbered batches to the brokers, each once. Not public API. */
@NullMarked
package dev.waybill.internal.engine.spool;

import org.jspecify.annotations.NullMarked;
