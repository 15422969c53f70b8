package dev.waybill.sandbox.internal.proxy;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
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
    private final Set<String> clientsSeen = ConcurrentHashMap.newKeySet();
    private volatile boolean cutConnections;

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

    /** Says so if this rule was to disturb some request and met none. A closed port cannot tell who tried it. */
    public Optional<String> miss() {
        if (hits() > 0 || cutConnections || action == Action.COUNT || action == Action.CLOSE_PORT) {
            return Optional.empty();
        }
        String seen = clientsSeen.isEmpty()
                ? "no request passed the proxy"
                : "the proxy saw the client ids " + new TreeSet<>(clientsSeen);
        String name = action.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return Optional.of("The fault '" + name + "' for " + selection + " never struck. While it lasted, " + seen);
    }

    void saw(RequestKind request) {
        clientsSeen.add(request.client());
        strike(Action.COUNT, request);
    }

    void noteCut(int connections) {
        cutConnections = connections > 0;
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
