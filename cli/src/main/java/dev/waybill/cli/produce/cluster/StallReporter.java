package dev.waybill.cli.produce.cluster;

import dev.waybill.cli.shell.Output;
import dev.waybill.delivery.Health;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Names what holds a load up: once for each reason, however many partitions share it, and then now and again. */
final class StallReporter {
    /** Longer than a broker usually takes to create a topic or elect a leader. */
    private static final Duration REPORT_AFTER = Duration.ofMillis(1500);

    private static final long REMINDER_NS = TimeUnit.SECONDS.toNanos(30);
    private static final long ADVICE_WAIT_MS = 1500;
    private static final int MOST_LOOK_UPS = 10;

    private final Connection connection;
    private final Output err;
    private final Map<String, Long> toldAtNs = new HashMap<>();
    private final Set<String> lookedUp = new HashSet<>();
    private final List<Thread> lookUps = new ArrayList<>();
    private boolean lacksMetadata;

    StallReporter(Connection connection, Output err) {
        this.connection = connection;
        this.err = err;
    }

    void check(long nowNs) {
        toldAtNs.values().removeIf(atNs -> nowNs - atNs > REMINDER_NS);
        List<Health.Stall> stalls = connection.producer().health().stalls();
        lacksMetadata = false;
        for (Health.Stall stall : stalls) {
            boolean wholeTopic = stall.partition() < 0 && !stall.topic().isEmpty();
            if (wholeTopic && lookedUp.size() < MOST_LOOK_UPS && lookedUp.add(stall.topic())) {
                lookUp(stall.topic());
            }
            if (stall.waited().compareTo(REPORT_AFTER) >= 0) {
                lacksMetadata |= wholeTopic;
                tell(stall.reason(), describe(stall), nowNs);
            }
        }
        Connection.Wait wait = connection.currentWait();
        if (stalls.isEmpty() && wait != null && nowNs - wait.sinceNs() > REPORT_AFTER.toNanos()) {
            tell(wait.what(), "still waiting for " + wait.what() + ", through " + connection.servers(), nowNs);
        }
    }

    private static String describe(Health.Stall stall) {
        if (stall.topic().isEmpty()) {
            return "still waiting for " + stall.reason();
        }
        String where = stall.partition() < 0 ? stall.topic() : stall.topic() + "-" + stall.partition();
        return where + " is held up, still trying: " + stall.reason();
    }

    /** Whether the load is stuck before its first record, as with a mistyped address, so that no drain can help. */
    boolean neverGotStarted() {
        return lacksMetadata && connection.acknowledged() == 0;
    }

    private void tell(String reason, String message, long nowNs) {
        if (toldAtNs.putIfAbsent(reason.replaceAll("\\d+", ""), nowNs) == null) {
            err.warning(message);
        }
    }

    /** On a thread of its own, since the cluster may be slow to answer. */
    private void lookUp(String topic) {
        Thread thread =
                new Thread(() -> SimilarTopics.advice(connection, topic).ifPresent(err::warning), "waybill-advice");
        thread.setDaemon(true);
        thread.start();
        lookUps.add(thread);
    }

    /** Gives advice that is on its way a moment to arrive, for a load that has failed sooner. */
    void awaitAdvice() throws InterruptedException {
        if (connection.acknowledged() == 0 && !lookUps.isEmpty()) {
            lookUps.get(0).join(ADVICE_WAIT_MS);
        }
    }
}
