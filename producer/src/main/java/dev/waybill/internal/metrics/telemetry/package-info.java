/** Client telemetry (KIP-714): the metrics that a cluster asks for, in OpenTelemetry's format. Not public API. */
@NullMarked
package dev.waybill.internal.metrics.telemetry;

import org.jspecify.annotations.NullMarked;
