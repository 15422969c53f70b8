package dev.waybill.internal.metrics;

/** Requests and replies, to one broker or to all. */
final class Traffic {
    final Tally requestBytes;
    final Tally replyBytes;
    final Tally produceLatencyMs;

    Traffic(Windows windows) {
        requestBytes = new Tally(windows);
        replyBytes = new Tally(windows);
        produceLatencyMs = new Tally(windows);
    }

    void register(Group group) {
        group.events("request", "Requests sent", requestBytes);
        group.amounts("outgoing-byte", "Bytes sent", requestBytes);
        group.sizes("request-size", "Bytes in a request", requestBytes);
        group.events("response", "Replies received", replyBytes);
        group.amounts("incoming-byte", "Bytes received", replyBytes);
        group.sizes("request-latency", "Milliseconds until a produce request is answered", produceLatencyMs);
    }
}
