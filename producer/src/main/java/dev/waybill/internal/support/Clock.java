package dev.waybill.internal.support;

/** The producer's two clocks. The simulation supplies virtual ones. */
public interface Clock {
    /** Monotonic nanoseconds. They start near zero, so they can be compared and added to without overflow. */
    long nanos();

    /** Wall time, for record timestamps only. */
    long epochMs();

    /** The machine's clocks, with one origin for the whole process. */
    static Clock system() {
        return SystemClock.INSTANCE;
    }
}
