package dev.waybill.internal.net;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.net.channel.ExplainedException;
import dev.waybill.internal.wire.MalformedReplyException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;

/** Numbers the requests of one socket as they are written, matches replies to them, and reports both. */
final class Pipeline {
    private record Numbered(long number, RoundTrip<?> trip) {}

    private final Endpoint endpoint;
    private final ProducerListener listener;
    private final Queue<Numbered> unanswered = new ArrayDeque<>();

    /** Counts requests. A correlation id is the low 31 bits of such a count. */
    private long next;

    private long oldestAnswerable;

    Pipeline(Endpoint endpoint, ProducerListener listener) {
        this.endpoint = endpoint;
        this.listener = listener;
    }

    int nextCorrelationId() {
        return correlationId(next);
    }

    boolean awaitsReply() {
        return !unanswered.isEmpty();
    }

    /** Reports that the request with {@link #nextCorrelationId} has been written. */
    void written(RoundTrip<?> trip, int frameBytes) {
        listener.requestWritten(endpoint.nodeId(), frameBytes);
        if (trip.request().expectsReply()) {
            unanswered.add(new Numbered(next, trip));
            listener.requestsInFlightChanged(1);
        }
        next++;
        trip.onWritten().run();
    }

    /** Hands a reply frame to whoever waits for it. Some services answer a request that expects no reply. */
    void deliver(ByteBuffer frame) throws IOException {
        listener.replyRead(endpoint.nodeId(), Integer.BYTES + frame.remaining());
        int correlationId = frame.getInt(0);
        long number = check(correlationId);
        oldestAnswerable = number + 1;
        Numbered oldest = unanswered.peek();
        if (oldest == null || oldest.number() != number) {
            return;
        }
        unanswered.remove();
        listener.requestsInFlightChanged(-1);
        Runnable delivery;
        try {
            delivery = oldest.trip().decode(correlationId, frame);
        } catch (MalformedReplyException e) {
            throw new ExplainedException(ConnectionErrors.garbled(endpoint, e));
        }
        delivery.run();
    }

    /** No more replies will come. */
    void abandon() {
        if (!unanswered.isEmpty()) {
            listener.requestsInFlightChanged(-unanswered.size());
            unanswered.clear();
        }
    }

    /** Checks that a reply with this id may come next, and returns the number of its request. */
    long check(int correlationId) throws ProtocolException {
        long number = oldestAnswerable + correlationId(correlationId - oldestAnswerable);
        Numbered oldest = unanswered.peek();
        if (correlationId >= 0 && number <= (oldest != null ? oldest.number() : next - 1)) {
            return number;
        }
        throw new ProtocolException(
                oldest == null
                        ? "sent a reply with correlation id " + correlationId + " when none was due"
                        : "sent a reply with the wrong correlation id, " + correlationId + " instead of "
                                + correlationId(oldest.number()));
    }

    private static int correlationId(long number) {
        return (int) (number & Integer.MAX_VALUE);
    }
}
