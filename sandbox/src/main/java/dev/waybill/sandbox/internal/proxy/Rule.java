package dev.waybill.sandbox.internal.proxy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One action on one selection, in force until it is released. */
public final class Rule {
    private final Selection selection;
    private final Action action;
    private final int threshold;
    private final Consumer<Rule> onRelease;
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final AtomicInteger hits = new AtomicInteger();
    private final AtomicInteger settled = new AtomicInteger();

    Rule(Selection selection, Action action, int threshold, Consumer<Rule> onRelease) {
        this.threshold = threshold;
        this.selection = selection;
        this.action = action;
        this.onRelease = onRelease;
    }

    public int hits() {
        return hits.get();
    }

    public void release() {
        onRelease.accept(this);
        released.complete(true);
    }

    /** Whether nothing more can come of the requests that this rule held. */
    public boolean isSettled() {
        boolean holdsRequests = action == Action.HOLD_REQUEST || action == Action.STOP_READING;
        return !holdsRequests || settled.get() == hits.get();
    }

    /** Says whether this rule does that to the request, and if so counts the hit. */
    boolean strike(Action wanted, RequestKind request) {
        int limit = selection.limit();
        return action == wanted
                && selection.includes(request)
                && hits.getAndUpdate(count -> count < limit ? count + 1 : count) < limit;
    }

    /** The largest size or version that the action leaves alone. */
    int threshold() {
        return threshold;
    }

    boolean closesPortOf(int broker) {
        return action == Action.CLOSE_PORT && selection.includesBroker(broker);
    }

    void awaitRelease() {
        released.join();
    }

    void settleOne() {
        settled.incrementAndGet();
    }
}
