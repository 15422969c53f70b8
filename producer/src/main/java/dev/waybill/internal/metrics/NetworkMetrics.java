package dev.waybill.internal.metrics;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.metrics.Metrics;

/** Connections, authentication and the network loop, over all brokers. */
final class NetworkMetrics implements MetricSource {
    final AtomicInteger requestsInFlight = new AtomicInteger();
    final RequestStats requests;
    final EventStats frames;
    final EventStats opened;
    final EventStats closed;
    final EventStats authenticated;
    final EventStats authenticatedOnce;
    final EventStats refused;
    final EventStats reauthenticationMs;
    final EventStats refusedAgain;
    final EventStats waitedNs;
    final EventStats workedNs;
    volatile long metadataUpdatedNs;

    NetworkMetrics(SampleWindows windows) {
        requests = new RequestStats(windows);
        frames = new EventStats(windows);
        opened = new EventStats(windows);
        closed = new EventStats(windows);
        authenticated = new EventStats(windows);
        authenticatedOnce = new EventStats(windows);
        refused = new EventStats(windows);
        reauthenticationMs = new EventStats(windows);
        refusedAgain = new EventStats(windows);
        waitedNs = new EventStats(windows);
        workedNs = new EventStats(windows);
        metadataUpdatedNs = windows.originNs();
    }

    @Override
    public void register(Metrics metrics) {
        var group = MetricGroup.producer(metrics);
        requests.register(group);
        group.events("network-io", "Requests sent and replies received", frames);
        group.number("requests-in-flight", "Requests awaiting a reply", requestsInFlight::get);
        group.number("metadata-age", "Seconds since metadata last arrived", this::metadataAgeSeconds);

        group.events("connection-creation", "Connections opened", opened);
        group.events("connection-close", "Connections closed", closed);
        group.number("connection-count", "Connections now open", this::openConnections);

        group.events("successful-authentication", "Connections authenticated", authenticated);
        group.sum("successful-authentication-no-reauth-total", "Authentications not renewable", authenticatedOnce);
        group.events("failed-authentication", "Authentications that failed", refused);
        group.events("successful-reauthentication", "Sessions renewed", reauthenticationMs);
        group.sizes("reauthentication-latency", "Milliseconds to renew a session", reauthenticationMs);
        group.events("failed-reauthentication", "Session renewals that failed", refusedAgain);

        group.events("select", "Passes of the network loop", waitedNs);
        registerLoopTime(group, "io-wait", "waiting", waitedNs);
        registerLoopTime(group, "io", "working", workedNs);
    }

    private static void registerLoopTime(MetricGroup group, String stem, String doing, EventStats nanos) {
        group.shareOfTime(stem + "-ratio", "Share of its time that the network thread spends " + doing, nanos);
        group.average(stem + "-time-ns-avg", "Nanoseconds of a network pass spent " + doing, nanos);
        group.sum(stem + "-time-ns-total", "Nanoseconds that the network thread spent " + doing, nanos);
    }

    private double metadataAgeSeconds() {
        long updatedNs = metadataUpdatedNs;
        return (System.nanoTime() - updatedNs) / 1e9;
    }

    private double openConnections() {
        // Closes are read first, so that a connection which comes and goes meanwhile cannot make the count negative.
        double closes = closed.count();
        return opened.count() - closes;
    }
}
