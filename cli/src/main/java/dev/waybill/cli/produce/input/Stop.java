package dev.waybill.cli.produce.input;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A request, from any thread, to end the load before the input ends. The first reason given is the one reported. */
public final class Stop {
    private static final long SIGNAL_GRACE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final CountDownLatch requested = new CountDownLatch(1);
    private volatile boolean halted;
    private volatile String reason = "";

    /** Reads no more, but lets the whole lines that were already read go on their way. */
    public synchronized void drain(String why) {
        if (!isRequested()) {
            reason = why;
            requested.countDown();
        }
    }

    /** Takes no further line. */
    public void halt(String why) {
        drain(why);
        halted = true;
    }

    /** Whether either kind of stop was asked for. */
    public boolean isRequested() {
        return requested.getCount() == 0;
    }

    /** Whether {@link #halt} was called. */
    public boolean isHalted() {
        return halted;
    }

    /** Why, in words that follow "because". */
    public String reason() {
        return reason;
    }

    /** Sleeps, but wakes at a request. Returns {@link #isRequested}. */
    public boolean await(long nanos) {
        try {
            return requested.await(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            halt("the thread was interrupted");
            return true;
        }
    }

    /**
     * Whether a stop is requested within a moment. Ctrl-C also ends the program that feeds a pipe, and that end of input
     * can overtake our own signal.
     */
    public boolean isImminent() {
        return await(SIGNAL_GRACE_NS);
    }

    /** Thrown by a read after a request. Unlike an end of input, it does not turn half a line into a record. */
    public static final class Reached extends IOException {
        private static final long serialVersionUID = 1L;

        /** Carries no cause: stopping is not a fault. */
        public Reached() {
            super("reading was stopped");
        }
    }
}
