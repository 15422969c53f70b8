package dev.waybill.internal.metrics;

/** Figures that the producer keeps anyway. They are read on demand, from any thread. */
public interface Gauges {
    long bufferTotalBytes();

    long bufferAvailableBytes();

    /** Callers blocked until the buffer has room. */
    int waitingThreads();

    /** Records acknowledged so far. */
    long written();

    /** Records that failed as {@code NOT_WRITTEN} so far. */
    long notWritten();

    /** Records that failed as {@code UNKNOWN} so far. */
    long unknown();
}
