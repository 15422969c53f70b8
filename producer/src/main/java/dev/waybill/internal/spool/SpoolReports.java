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
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.ProducerRecord;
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
    private final @Nullable SpoolListener listener;
    private final Map<String, Counts> topics = new ConcurrentHashMap<>();
    private final AtomicLong setAside = new AtomicLong();
    private final AtomicLong listenerBytes = new AtomicLong();
    private volatile long progressNs;
    private long quietUntilNs;
    private long unloggedRecords;
    private @Nullable String unloggedCause;

    @GuardedBy("this")
    private FlushReport lastTotals = new FlushReport(0, 0, 0, 0);

    SpoolReports(SharedState shared, SpoolLog log, @Nullable SpoolListener listener) {
        this.shared = shared;
        this.log = log;
        this.listener = listener;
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
        Map<String, String> reasons = new HashMap<>();
        stalls.forEach(stall -> reasons.putIfAbsent(stall.topic(), stall.reason()));
        List<SpoolStatus.Topic> described = new ArrayList<>();
        for (SpoolStatus.Topic held : log.catalog().topics(shared.clock.epochMsSince(shared.clock.nanos()))) {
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
    synchronized FlushReport report() {
        FlushReport accepting = shared.incomplete.totals();
        FlushReport before = lastTotals;
        lastTotals = new FlushReport(
                topics.values().stream()
                        .mapToLong(counts -> counts.delivered.get())
                        .sum(),
                accepting.notWritten() + setAside.get(),
                accepting.unknown() + log.damage().lostRecords(),
                accepting.pending() + waitingRecords());
        return IncompleteBatches.difference(lastTotals, before);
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
        try {
            for (long next = batch.first(); listener != null && queue.firstFrom(next) < batch.end(); ) {
                Frame.Records frame = log.reader().read(queue, next);
                if (frame == null) {
                    return;
                }
                tell(
                        frame.copy(),
                        batch.end(),
                        (heard, record, index) ->
                                heard.onDelivered(record, offset < 0 ? -1 : offset + index - batch.first()));
                next = frame.end();
            }
        } catch (IOException failure) {
            LOG.error(
                    "The listener misses records of {} that could not be read again: {}",
                    queue.id(),
                    failure.toString());
        }
    }

    void setAside(Frame.Records frame) {
        setAside.addAndGet(frame.records().count());
        unloggedRecords += frame.records().count();
        unloggedCause =
                unloggedCause != null ? unloggedCause : "topic " + frame.queue().topic() + ": " + frame.error();
        tell(frame, frame.end(), (heard, record, index) -> heard.onSetAside(record, frame.error()));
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

    /** Whether the listener has so much still to hear that no more should be delivered. */
    boolean isListenerBehind() {
        return listenerBytes.get() > shared.settings.batching().memoryBytes() / 8;
    }

    private interface Event {
        void tell(SpoolListener listener, ProducerRecord<byte[], byte[]> record, long index);
    }

    private void tell(Frame.Records frame, long end, Event event) {
        SpoolListener heard = listener;
        if (heard == null) {
            return;
        }
        long bytes = SpoolLog.costOf("", frame.records().bytes().remaining());
        listenerBytes.addAndGet(bytes);
        shared.callbacks.execute(() -> {
            List<ProducerRecord<byte[], byte[]>> records = frame.toProducerRecords();
            for (int i = 0; i < records.size() && frame.first() + i < end; i++) {
                try {
                    event.tell(heard, records.get(i), frame.first() + i);
                } catch (Throwable thrown) {
                    LOG.error("The spool's listener threw. The producer goes on.", thrown);
                }
            }
            boolean wasBehind = isListenerBehind();
            listenerBytes.addAndGet(-bytes);
            if (wasBehind) {
                shared.batchMailbox.wakeEngine();
            }
        });
    }

    private Counts counts(String topic) {
        return topics.computeIfAbsent(topic, unused -> new Counts());
    }
}
