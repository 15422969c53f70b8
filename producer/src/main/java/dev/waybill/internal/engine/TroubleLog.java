package dev.waybill.internal.engine;

import dev.waybill.delivery.Health;
import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.completion.FailureLog;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.Stalls;
import dev.waybill.internal.support.Nanos;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps trouble from being silent. It warns of each stall, of a callback that does not return and of failed records, in
 * a few lines however many there are. While there is no trouble it sets no timer.
 */
final class TroubleLog {
    private static final Logger LOG = LoggerFactory.getLogger(TroubleLog.class);

    private static final long CHECK_NS = 500 * Nanos.PER_MS;
    private static final long FAILURES_NS = 1000 * Nanos.PER_MS;

    /** Long enough for a leader election or a pause of the collector to pass unremarked. */
    private static final long FIRST_WARNING_NS = 2000 * Nanos.PER_MS;

    private static final long REMINDER_NS = 20_000 * Nanos.PER_MS;
    private static final int STALLS_NAMED = 3;

    private final EngineContext context;
    private final CallbackExecutor callbacks;
    private final String clientId;

    /** The stalls that were warned of, with when each began. */
    private final Map<TopicPartition, Long> warnedSinceNs = new LinkedHashMap<>();

    private long nextCheckNs;
    private long nextFailuresNs;
    private long stallReminderNs;

    private long callbackTask = CallbackExecutor.IDLE;
    private long callbackSinceNs;
    private long callbackWarningNs;

    TroubleLog(EngineContext context) {
        this.context = context;
        this.callbacks = context.shared().callbacks;
        this.clientId = context.settings().clientId();
    }

    void work() {
        FailureLog failures = context.shared().failureLog;
        if (failures.isDue() && context.timers().reached(nextFailuresNs)) {
            nextFailuresNs = context.now() + FAILURES_NS;
            failures.write();
        }
        if (isWatching() && context.timers().reached(nextCheckNs)) {
            nextCheckNs = context.now() + CHECK_NS;
            checkStalls();
            checkCallback();
            context.timers().again();
        }
    }

    private boolean isWatching() {
        return !context.stalls().isEmpty()
                || !warnedSinceNs.isEmpty()
                || callbackTask != CallbackExecutor.IDLE
                || callbacks.currentTask() != CallbackExecutor.IDLE;
    }

    private void checkStalls() {
        List<TopicPartition> ended = warnedSinceNs.keySet().stream()
                .filter(partition -> !context.stalls().contains(partition))
                .toList();
        if (!ended.isEmpty()) {
            warn("No longer waiting: "
                    + some(
                            ended,
                            partition -> name(partition) + ", after "
                                    + Nanos.toMs(context.now() - Objects.requireNonNull(warnedSinceNs.get(partition)))
                                    + " ms"));
            ended.forEach(warnedSinceNs::remove);
        }
        boolean remind = context.now() >= stallReminderNs;
        List<Health.Stall> due = context.stalls().list(context.now()).stream()
                .filter(stall -> stall.waited().toNanos() >= FIRST_WARNING_NS)
                .filter(stall -> remind || !warnedSinceNs.containsKey(key(stall)))
                .toList();
        if (!due.isEmpty()) {
            warn("Stalled: "
                    + some(
                            due,
                            stall -> name(key(stall)) + " has waited "
                                    + stall.waited().toMillis() + " ms for " + stall.reason()));
            due.forEach(stall ->
                    warnedSinceNs.put(key(stall), context.now() - stall.waited().toNanos()));
            stallReminderNs = remind ? context.now() + REMINDER_NS : stallReminderNs;
        }
    }

    private void checkCallback() {
        long task = callbacks.currentTask();
        long ranMs = Nanos.toMs(context.now() - callbackSinceNs);
        if (task != callbackTask) {
            if (callbackWarningNs - callbackSinceNs > FIRST_WARNING_NS) {
                warn("The callback thread has moved on, after " + ranMs + " ms");
            }
            callbackTask = task;
            callbackSinceNs = context.now();
            callbackWarningNs = context.now() + FIRST_WARNING_NS;
        } else if (task != CallbackExecutor.IDLE && context.now() >= callbackWarningNs) {
            callbackWarningNs = context.now() + REMINDER_NS;
            warn("The callbacks of one batch have run for " + ranMs + " ms, and every later callback waits for them."
                    + " One that waits for a later record's callback never returns. The callback thread is"
                    + Stream.of(callbacks.stack())
                            .map(frame -> "\n\tat " + frame)
                            .collect(Collectors.joining()));
        }
    }

    private void warn(String message) {
        LOG.warn("[Producer clientId={}] {}", clientId, message);
    }

    private static <T> String some(List<T> all, Function<T, String> describe) {
        String named = all.stream().limit(STALLS_NAMED).map(describe).collect(Collectors.joining("; "));
        return all.size() > STALLS_NAMED ? named + "; and " + (all.size() - STALLS_NAMED) + " more" : named;
    }

    private static TopicPartition key(Health.Stall stall) {
        return new TopicPartition(stall.topic(), stall.partition());
    }

    private static String name(TopicPartition partition) {
        if (partition.equals(Stalls.CLUSTER)) {
            return "the producer";
        } else if (partition.equals(Stalls.SPOOL)) {
            return "the spool";
        }
        return partition.partition() == Stalls.WHOLE_TOPIC ? "topic " + partition.topic() : partition.toString();
    }
}
