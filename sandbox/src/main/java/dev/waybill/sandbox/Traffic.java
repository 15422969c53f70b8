package dev.waybill.sandbox;

import dev.waybill.sandbox.internal.proxy.Action;
import dev.waybill.sandbox.internal.proxy.Proxy;
import dev.waybill.sandbox.internal.proxy.Selection;

/**
 * Some of the requests that pass a sandbox's proxy, and the things that can go wrong with them.
 *
 * <pre>{@code
 * try (Fault lost = kafka.proxy().client("shop").api(Api.PRODUCE).once().dropReply()) {
 *     producer.send(record).get();   // written, not acknowledged, and sent again
 *     assertEquals(1, lost.hits());
 * }
 * }</pre>
 *
 * <p>An instance is immutable: narrowing it gives a new one. A fault strikes every selected request from the moment it
 * is made until it is closed. Tests that each name their own {@link #client} can share a sandbox and run at once.
 *
 * <p>Kafka answers a connection's requests in order, so a frame cannot vanish from the middle: dropping one also closes
 * its connection, and holding one also holds those behind it.
 */
public final class Traffic {
    private final Proxy proxy;
    private final Selection selection;

    Traffic(Proxy proxy, Selection selection) {
        this.proxy = proxy;
        this.selection = selection;
    }

    /** Only the requests of clients with this {@code client.id}. */
    public Traffic client(String clientId) {
        return new Traffic(proxy, selection.withClient(clientId));
    }

    /** Only the requests to this broker. */
    public Traffic broker(int id) {
        proxy.requireBroker(id);
        return new Traffic(proxy, selection.withBroker(id));
    }

    /** Only the requests of this kind. */
    public Traffic api(Api api) {
        return new Traffic(proxy, selection.withApiKey(api.key()));
    }

    /** Only the next such request. */
    public Traffic once() {
        return times(1);
    }

    /** Only the next {@code count} such requests. */
    public Traffic times(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("A fault strikes at least once, not " + count + " times");
        }
        return new Traffic(proxy, selection.withLimit(count));
    }

    /** Lets requests pass, and counts them in {@link Fault#hits}, those that another fault strikes included. */
    public Fault count() {
        return inject(Action.COUNT);
    }

    /** Loses a request: the broker never sees it, and the client sees its connection close. */
    public Fault dropRequest() {
        return inject(Action.DROP_REQUEST);
    }

    /** As {@link #dropRequest}, but only for a request of more than this many bytes, its length field included. */
    public Fault dropRequestOver(int bytes) {
        return Fault.of(proxy.add(selection, Action.DROP_LARGE_REQUEST, bytes));
    }

    /**
     * Imitates an older server on connections made from now on: the broker is seen to offer the selected requests only up
     * to this version, or with -1 not at all. A connection that then carries a higher version is closed.
     */
    public Fault capVersion(int highest) {
        if (highest < -1) {
            throw new IllegalArgumentException("A version is at least 0, or -1 for none, not " + highest);
        }
        return Fault.of(proxy.add(selection, Action.CAP_VERSION, highest));
    }

    /** Loses an acknowledgement: the broker carries the request out, and the client sees its connection close. */
    public Fault dropReply() {
        return inject(Action.DROP_REPLY);
    }

    /**
     * Delays a request until the fault is released. It then reaches the broker even if the client has given up and
     * closed the connection, as a request that was stuck in the network does.
     */
    public Fault holdRequest() {
        return inject(Action.HOLD_REQUEST);
    }

    /** Delays a reply until the fault is released: the broker has carried the request out, and the client waits. */
    public Fault holdReply() {
        return inject(Action.HOLD_REPLY);
    }

    /**
     * Stops reading after a request's header until the fault is released, so that a request larger than the socket
     * buffers (a few hundred KiB with Kafka's defaults) stays half written. One that is never completed is discarded.
     */
    public Fault stopReading() {
        return inject(Action.STOP_READING);
    }

    /**
     * Cuts the selected connections and turns new ones away until the fault is released. When whole brokers are
     * selected their ports close, and clients see "connection refused". A narrower selection can be recognised only by
     * its requests, so then each connection is closed at its first selected request.
     */
    public Fault refuse() {
        return Fault.of(proxy.refuse(selection));
    }

    /** Closes the connections that have carried a selected request, and says how many. Clients may connect again. */
    public int cut() {
        return proxy.cut(selection);
    }

    private Fault inject(Action action) {
        return Fault.of(proxy.add(selection, action));
    }
}
