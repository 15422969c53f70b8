package dev.waybill.internal.metrics;

/** Requests and replies, to one broker or to all. */
final class RequestStats {
    final EventStats requestBytes;
    final EventStats replyBytes;
    final EventStats produceLatencyMs;

    RequestStats(SampleWindows windows) {
        requestBytes = new EventStats(windows);
        replyBytes = new EventStats(windows);
        produceLatencyMs = new EventStats(windows);
    }

    void register(MetricGroup group) {
        group.events("request", "Requests sent", requestBytes);
        group.amounts("outgoing-byte", "Bytes sent", requestBytes);
        group.sizes("request-size", "Bytes in a request", requestBytes);
        group.events("response", "Replies received", replyBytes);
        group.amounts("incoming-byte", "Bytes received", replyBytes);
        group.sizes("request-latency", "Milliseconds until a produce request is answered", produceLatencyMs);
    }
}
