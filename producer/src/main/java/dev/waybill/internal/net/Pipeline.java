package dev.waybill.internal.net;

import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Numbers the requests of one connection as they are written, and matches replies to them. */
final class Pipeline {
    private record Numbered(long number, Exchange<?> exchange) {}

    private final Queue<Numbered> unanswered = new ArrayDeque<>();

    /** Counts requests. A correlation id is the low 31 bits of such a count. */
    private long next;

    private long oldestAnswerable;

    int nextCorrelationId() {
        return correlationId(next);
    }

    /** Notes that the request with {@link #nextCorrelationId} has been written. */
    void written(Exchange<?> exchange) {
        if (exchange.request().expectsReply()) {
            unanswered.add(new Numbered(next, exchange));
        }
        next++;
    }

    int unansweredCount() {
        return unanswered.size();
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

    /** Returns the exchange that this reply ends, or null if it answers a request that expected no reply. */
    @Nullable
    Exchange<?> answered(int correlationId) throws ProtocolException {
        long number = check(correlationId);
        oldestAnswerable = number + 1;
        Numbered oldest = unanswered.peek();
        return oldest != null && oldest.number() == number ? unanswered.remove().exchange() : null;
    }

    private static int correlationId(long number) {
        return (int) (number & Integer.MAX_VALUE);
    }
}
