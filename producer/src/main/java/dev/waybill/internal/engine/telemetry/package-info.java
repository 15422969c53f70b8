/** Client telemetry (KIP-714): the conversation with the cluster. Not public API. */
@NullMarked
package dev.waybill.internal.engine.telemetry;

import org.jspecify.annotations.NullMarked;
