package dev.waybill.internal.engine.cluster;

import dev.waybill.internal.buffer.AppendMode;
import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.Routing;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.buffer.UnroutedRecord;
import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.Timers;
import dev.waybill.internal.support.Nanos;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One topic's records from {@code sendAsync} that wait, in order, for a routing. It places them when one comes, and
 * fails those whose time is up. A full buffer of them is worked off in slices, with a turn for the sockets in between.
 */
final class AwaitingMetadata {
    private static final int SLICE_RECORDS = 2048;
    private static final int NOT_SEARCHING = -1;

    private final EngineContext context;
    private final SharedState shared;
    private final Topic topic;
    private final TopicDemand demand;
    private final Timers.Timer timer;

    /** In their order. One that has left is null until the list is compacted. */
    private final ArrayList<@Nullable UnroutedRecord> records = new ArrayList<>(0);

    private int count;
    private long oldestEntryNs = Nanos.NEVER;

    /** The routing to show to callers once the records that fit it are placed. */
    private @Nullable Routing routing;

    /** Where placing goes on. Records before it name a partition that the topic lacks, and let others pass. */
    private int placeAt;

    private boolean partitionerRunning;

    /** Where the search for records to fail goes on. */
    private int searchAt = NOT_SEARCHING;

    /** What the records before {@link #refusedUpTo} fail with, whatever their age. */
    private @Nullable KafkaException refusal;

    private int refusedUpTo;

    /** The time before which no further slice is done, however often callers bring the topic up in one turn. */
    private long nextSliceNs;

    AwaitingMetadata(EngineContext context, Topic topic, TopicDemand demand) {
        this.context = context;
        this.shared = context.shared();
        this.topic = topic;
        this.demand = demand;
        this.timer = context.timers().timer(this::work);
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** Sets the topic's latest routing, or null if it has none. */
    void setRouting(@Nullable Routing latest) {
        routing = latest;
        placeAt = 0;
        work();
    }

    /** Fails every record that has arrived so far. */
    void failAll(KafkaException cause) {
        takeArrivals();
        if (count > 0) {
            refuseAll(cause);
            work();
        }
    }

    private void refuseAll(KafkaException cause) {
        refusal = cause;
        // A refusal that is under way goes on where it stands, or repeating it would keep it from ever ending.
        searchAt = Math.max(0, Math.min(searchAt, refusedUpTo));
        refusedUpTo = records.size();
    }

    /** Does one slice of whatever is due. */
    void work() {
        takeArrivals();
        if (context.now() < nextSliceNs) {
            timer.fireNextTurn();
            return;
        }
        long timeoutNs = shared.settings.delivery().timeoutNs();
        if (searchAt == NOT_SEARCHING && count > 0 && context.now() - oldestEntryNs >= timeoutNs) {
            searchAt = 0;
        }
        boolean more = searchAt != NOT_SEARCHING ? failSlice(timeoutNs) : placeSlice();
        if (more) {
            nextSliceNs = context.now() + 1;
            timer.fireNextTurn();
        } else if (count > 0) {
            timer.fireBy(oldestEntryNs + timeoutNs);
        }
        if (searchAt == NOT_SEARCHING && count <= records.size() / 2) {
            compact();
        }
    }

    private void takeArrivals() {
        for (UnroutedRecord record : topic.takeArrivals()) {
            records.add(record);
            count++;
            oldestEntryNs = Math.min(oldestEntryNs, record.entryNs());
            demand.want(record.partition(), record.entryNs());
        }
    }

    private void compact() {
        placeAt = (int)
                records.subList(0, placeAt).stream().filter(Objects::nonNull).count();
        records.removeIf(Objects::isNull);
        records.trimToSize();
        oldestEntryNs = count == 0 ? Nanos.NEVER : oldestEntryNs;
    }

    private void remove(int index) {
        records.set(index, null);
        count--;
    }

    /** Returns whether there is more to do at once. */
    private boolean placeSlice() {
        Routing current = routing;
        if (current == null) {
            return false;
        }
        for (int left = SLICE_RECORDS; left > 0 && searchAt == NOT_SEARCHING; left--) {
            if (placeAt == records.size()) {
                if (topic.tryShow(current)) {
                    return false;
                }
                takeArrivals();
                continue;
            }
            UnroutedRecord record = records.get(placeAt);
            if (record != null && record.needsPartitioner()) {
                runPartitioner();
                return false;
            }
            if (record != null) {
                place(record, current);
            }
            placeAt++;
        }
        return true;
    }

    private void place(UnroutedRecord record, Routing current) {
        Throwable thrown = record.partitionerFailure();
        if (thrown == null && !current.has(record.partition())) {
            demand.want(record.partition(), record.entryNs());
            return;
        }
        remove(placeAt);
        if (thrown != null) {
            fail(List.of(record), null, thrown);
            return;
        }
        PartitionBuffer target = record.target(current);
        try {
            record.place(target, shared.appender);
        } catch (ApiException stopped) {
            fail(List.of(record), target, stopped);
        }
    }

    /** The records stay here while the application's code runs, so that they can still expire on time. */
    private void runPartitioner() {
        if (!partitionerRunning) {
            partitionerRunning = true;
            List<UnroutedRecord> slice =
                    records.subList(placeAt, Math.min(records.size(), placeAt + SLICE_RECORDS)).stream()
                            .filter(Objects::nonNull)
                            .toList();
            context.workers().execute(() -> {
                slice.forEach(UnroutedRecord::runPartitioner);
                shared.mailbox.post(() -> {
                    partitionerRunning = false;
                    work();
                });
            });
        }
    }

    /** Always returns true: a finished search leaves placing to do. */
    private boolean failSlice(long timeoutNs) {
        // Those that are nearly due go too, so that a long queue is walked a few times and not for each.
        long dueEntryNs = context.now() - timeoutNs + timeoutNs / 20;
        List<UnroutedRecord> refused = new ArrayList<>();
        Map<Integer, List<UnroutedRecord>> expired = new LinkedHashMap<>();
        oldestEntryNs = searchAt == 0 ? Nanos.NEVER : oldestEntryNs;
        for (int end = Math.min(records.size(), searchAt + SLICE_RECORDS); searchAt < end; searchAt++) {
            UnroutedRecord record = records.get(searchAt);
            if (record != null && searchAt < refusedUpTo) {
                refused.add(record);
                remove(searchAt);
            } else if (record != null && record.entryNs() <= dueEntryNs) {
                expired.computeIfAbsent(record.partition(), partition -> new ArrayList<>())
                        .add(record);
                remove(searchAt);
            } else if (record != null) {
                oldestEntryNs = Math.min(oldestEntryNs, record.entryNs());
            }
        }
        if (searchAt == records.size()) {
            searchAt = NOT_SEARCHING;
            refusedUpTo = 0;
        }
        if (!refused.isEmpty()) {
            fail(refused, null, Exceptions.copyOf(Objects.requireNonNull(refusal)));
        }
        expired.forEach((partition, group) -> fail(group, null, timedOut(group, partition)));
        return true;
    }

    private TimeoutException timedOut(List<UnroutedRecord> group, int partition) {
        return new TimeoutException("Expiring " + group.size() + " record(s) for " + topic + " after "
                + Nanos.toMs(context.now() - group.get(0).entryNs()) + " ms (delivery.timeout.ms). It was waiting for "
                + shared.metadata.waitingFor(topic, partition));
    }

    private void fail(List<UnroutedRecord> group, @Nullable PartitionBuffer target, Throwable cause) {
        UnroutedRecord.fail(group, shared.failures.recordFailed(AppendMode.ROUTED_LATE, topic.name(), target, cause));
        KafkaException stopped = shared.failures.stopCause(topic.name(), null);
        if (stopped != null && count > 0 && refusedUpTo == 0) {
            refuseAll(stopped);
        }
    }
}
