package dev.waybill.internal.spool;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.Health;
import dev.waybill.delivery.SpoolListener;
import dev.waybill.delivery.SpoolStatus;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.NumberedBatch;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.spool.log.SpoolQueue;
import dev.waybill.internal.support.Nanos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what becomes of the spool's records, and tells the log and the listener. */
public final class SpoolReports {
    private static final Logger LOG = LoggerFactory.getLogger(SpoolReports.class);
    private static final long LOG_SPACING_NS = 1000 * Nanos.PER_MS;

    private static final class Counts {
        final AtomicLong delivered = new AtomicLong();
        final AtomicLong possiblyDuplicated = new AtomicLong();
        volatile @Nullable String partitionerError;
    }

    private final SharedState shared;
    private final SpoolLog log;
    private final ListenerCalls listener;
    private final Map<String, Counts> topics = new ConcurrentHashMap<>();

    private volatile long progressNs;
    private long quietUntilNs;
    private long unloggedRecords;
    private @Nullable String unloggedCause;

    /** Not a monitor, which before Java 24 would keep a virtual thread on its carrier while it waits for the totals. */
    private final ReentrantLock reportLock = new ReentrantLock();

    @GuardedBy("reportLock")
    private FlushReport lastTotals = new FlushReport(0, 0, 0, 0);

    SpoolReports(SharedState shared, SpoolLog log, @Nullable SpoolListener listener) {
        this.shared = shared;
        this.log = log;
        this.listener = new ListenerCalls(shared, log.reader(), listener);
        noteProgress();
    }

    /** Any thread. Says that records are about to be sent again, though Kafka may have them. */
    public void possiblyDuplicated(String topic, Object where, long records, String why) {
        counts(topic).possiblyDuplicated.addAndGet(records);
        shared.listener.spoolPossiblyDuplicated(topic, records);
        LOG.warn(
                "{} record(s) for {} from the spool in {} are possibly duplicated: {}",
                records,
                where,
                log.location(),
                why);
    }

    /** Any thread. When a record last moved on, or began to wait in an empty queue. */
    public long progressNs() {
        return progressNs;
    }

    /**
     * Any thread.
     *
     * @param stalls what the engine says is held up
     */
    public SpoolStatus status(List<Health.Stall> stalls) {
        return describe(log.catalog().topics(epochMs()), stalls);
    }

    /** Any thread. The status without the other topics, and without what the engine says is held up. */
    public SpoolStatus statusOf(String topic) {
        return describe(log.catalog().topic(topic, epochMs()), List.of());
    }

    private long epochMs() {
        return shared.clock.epochMsSince(shared.clock.nanos());
    }

    private SpoolStatus describe(List<SpoolStatus.Topic> onDisk, List<Health.Stall> stalls) {
        Map<String, String> reasons = new HashMap<>();
        stalls.forEach(stall -> reasons.putIfAbsent(stall.topic(), stall.reason()));
        List<SpoolStatus.Topic> described = new ArrayList<>();
        for (SpoolStatus.Topic held : onDisk) {
            Counts counts = counts(held.name());
            String error = counts.partitionerError;
            String waitingFor = error != null ? "a record to be partitioned. " + error : reasons.get(held.name());
            described.add(new SpoolStatus.Topic(
                    held.name(),
                    held.records(),
                    held.bytes(),
                    held.oldestAge(),
                    Optional.ofNullable(waitingFor),
                    held.setAside(),
                    counts.delivered.get(),
                    counts.possiblyDuplicated.get()));
        }
        boolean full = Objects.requireNonNull(shared.spool).shortage() != null;
        return new SpoolStatus(log.diskBytes(), full, log.damage().damagedBytes(), described);
    }

    /** Any thread. The records on disk that wait to be delivered. */
    public long waitingRecords() {
        return log.catalog().queues().stream()
                .filter(queue -> queue.id().partition() != QueueId.SET_ASIDE)
                .mapToLong(queue -> queue.backlog().records())
                .sum();
    }

    /** Any thread. What has reached Kafka, and what never will, since the previous report. */
    FlushReport report() {
        reportLock.lock();
        try {
            FlushReport before = lastTotals;
            lastTotals = totals();
            return IncompleteBatches.difference(lastTotals, before);
        } finally {
            reportLock.unlock();
        }
    }

    /** The counts are read in the order in which a record passes them, so one that moves meanwhile is never missed. */
    private FlushReport totals() {
        FlushReport accepting = shared.incomplete.totals();
        long waiting = waitingRecords();
        return new FlushReport(
                topics.values().stream()
                        .mapToLong(counts -> counts.delivered.get())
                        .sum(),
                accepting.notWritten() + log.setAsideRecords(),
                accepting.unknown() + log.damage().lostRecords(),
                accepting.pending() + waiting);
    }

    void noteProgress() {
        progressNs = shared.clock.nanos();
    }

    /** Notes that a topic waits for its partitioner to stop throwing, or with null that it does not. */
    void setPartitionerError(String topic, @Nullable String error) {
        Counts counts = counts(topic);
        if (error != null && counts.partitionerError == null) {
            LOG.error(
                    "Topic {} waits in the spool in {}, as waybill.stop.on.failure asks. {}",
                    topic,
                    log.location(),
                    error);
        }
        counts.partitionerError = error;
    }

    /** Call it while the records are still in their queue. */
    void delivered(SpoolQueue queue, NumberedBatch batch, long offset) {
        counts(queue.id().topic()).delivered.addAndGet(batch.count());
        shared.listener.spoolDelivered(queue.id().topic(), batch.count());
        noteProgress();
        listener.delivered(queue, batch, offset);
    }

    void setAside(Frame.Records frame) {
        unloggedRecords += frame.records().count();
        unloggedCause =
                unloggedCause != null ? unloggedCause : "topic " + frame.queue().topic() + ": " + frame.error();
        listener.setAside(frame);
    }

    /** Logs the records that have been set aside, in a line a second at most. Returns when to call it again. */
    long logSetAside(long nowNs) {
        if (unloggedCause != null && nowNs >= quietUntilNs) {
            LOG.error(
                    "{} record(s) are set aside in the spool in {}, where `waybill spool export --rejected` shows them. The first was for {}",
                    unloggedRecords,
                    log.location(),
                    unloggedCause);
            quietUntilNs = shared.clock.nanos() + LOG_SPACING_NS;
            unloggedRecords = 0;
            unloggedCause = null;
        }
        return unloggedCause == null ? Nanos.NEVER : quietUntilNs;
    }

    boolean isListenerBehind() {
        return listener.isBehind();
    }

    private Counts counts(String topic) {
        return topics.computeIfAbsent(topic, unused -> new Counts());
    }
}
