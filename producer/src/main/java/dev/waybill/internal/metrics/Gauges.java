package dev.waybill.internal.metrics;

import dev.waybill.delivery.Health;

/** Figures that the producer keeps anyway. They are read on demand, from any thread. */
public interface Gauges {
    long bufferTotalBytes();

    long bufferAvailableBytes();

    /** Callers blocked until the buffer has room. */
    int waitingThreads();

    Health health();

    default boolean hasSpool() {
        return false;
    }
}
