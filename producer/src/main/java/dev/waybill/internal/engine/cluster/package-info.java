/** What the engine knows of brokers and topics, and how it keeps that fresh. Not public API. */
@NullMarked
package dev.waybill.internal.engine.cluster;

import org.jspecify.annotations.NullMarked;
