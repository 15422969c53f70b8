package dev.waybill.sandbox;

import dev.waybill.sandbox.internal.Waits;
import dev.waybill.sandbox.internal.proxy.Rule;
import java.util.Optional;

/**
 * Something that the proxy does to {@link Traffic} until it is released. It is thread-safe. Its waits last a minute at
 * most, and then throw {@link IllegalStateException}.
 */
public final class Fault implements AutoCloseable {
    private final Rule rule;
    private volatile boolean mayMiss;

    private Fault(Rule rule) {
        this.rule = rule;
    }

    static Fault of(Rule rule) {
        Fault fault = new Fault(rule);
        TestFaults.note(fault);
        return fault;
    }

    /** Lets a test under {@link SandboxExtension} pass even if this fault never strikes. Returns this fault. */
    public Fault mayMiss() {
        mayMiss = true;
        return this;
    }

    Optional<String> miss() {
        return mayMiss ? Optional.empty() : rule.miss();
    }

    /** How many requests or replies it has struck so far. */
    public int hits() {
        return rule.hits();
    }

    /** Waits until it has struck. For a fault on replies, the broker has then carried the request out. */
    public void awaitHit() {
        awaitHits(1);
    }

    /** Waits until it has struck at least {@code count} times. */
    public void awaitHits(int count) {
        Waits.until("the fault has struck " + count + " time(s)", () -> rule.hits() >= count);
    }

    /** Ends the fault, and lets whatever it holds travel on. A second call does nothing. */
    public void release() {
        rule.release();
    }

    /**
     * Ends the fault, and waits until the broker has answered each request that it held, or that request's connection
     * has ended. After this, a late request has done whatever it is going to do.
     */
    public void releaseAndAwaitReplies() {
        release();
        Waits.until("the broker has answered the held requests", rule::isSettled);
    }

    /** The same as {@link #release}. */
    @Override
    public void close() {
        release();
    }
}
