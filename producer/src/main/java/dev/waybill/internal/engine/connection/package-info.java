/** The engine's sense of time, and its conversations with single brokers. Not public API. */
@NullMarked
package dev.waybill.internal.engine.connection;

import org.jspecify.annotations.NullMarked;
