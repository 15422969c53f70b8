package dev.waybill.internal.link;

/** The engine as its driver sees it. The driver owns the thread and the clock, and calls nothing else. */
public interface StateMachine {
    /** The delay that {@link #work} returns when only an event or a wake-up can give it more to do. */
    long NO_DEADLINE = Long.MAX_VALUE;

    /** Tells the monotonic time. Called before each round of link events and each {@link #work}. */
    void setTime(long nowNs);

    /**
     * Does all that is due. Called after every wake-up and every round of link events.
     *
     * @return the nanoseconds after which it must be called again, or {@link #NO_DEADLINE}
     */
    long work();

    /** True once it has shut down, after which the driver releases everything and ends. */
    boolean isStopped();

    /** The driver is dying of {@code cause}: give every pending record a verdict and stop. */
    void crash(Throwable cause);
}
