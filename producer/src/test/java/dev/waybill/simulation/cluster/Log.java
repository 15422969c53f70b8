package dev.waybill.simulation.cluster;

import dev.waybill.internal.wire.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** The log of one partition, and the producer state that brokers derive from it. */
public final class Log {
    private static final int BATCHES_REMEMBERED = 5;

    private sealed interface Item {}

    /** A batch. Records numbered up to {@code unguardedUpTo} were on their way when the producer's state was lost. */
    record Stored(Batch batch, long offset, int unguardedUpTo) implements Item {}

    private record Marker(long producerId, short epoch, boolean commit) implements Item {}

    private record Skip(long producerId, short epoch, int nextSequence) implements Item {}

    private static final class ProducerState {
        short epoch;
        int nextSequence;
        boolean skipped;
        boolean inTransaction;
        final Deque<Stored> recent = new ArrayDeque<>();
    }

    private final Cluster cluster;
    private final TopicPartition name;
    private final boolean recreated;
    private final List<Item> items = new ArrayList<>();
    private final List<Stored> truncated = new ArrayList<>();
    private final Map<Long, ProducerState> producers = new HashMap<>();
    private final Set<Long> forgotten = new HashSet<>();
    /** For each producer that has expired on its own, the items that it had by then. */
    private final Map<Long, Integer> expiredAt = new HashMap<>();

    private int rememberedFrom;
    private int unguardedUpTo = -1;
    private long endOffset;
    private boolean deleted;

    Log(Cluster cluster, TopicPartition name, boolean recreated) {
        this.cluster = cluster;
        this.name = name;
        this.recreated = recreated;
    }

    public TopicPartition name() {
        return name;
    }

    public boolean isDeleted() {
        return deleted;
    }

    /** Every copy of a record that was ever appended: the surviving ones in log order, then the truncated ones. */
    public List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i) instanceof Stored stored) {
                addEntries(entries, stored, visibility(stored.batch, i));
            }
        }
        truncated.forEach(stored -> addEntries(entries, stored, Entry.Visibility.TRUNCATED));
        return entries;
    }

    int size() {
        return items.size();
    }

    void delete() {
        deleted = true;
    }

    boolean inTransaction(long producerId, short epoch) {
        ProducerState state = producers.get(producerId);
        return state != null && state.inTransaction && state.epoch == epoch;
    }

    /** The earlier copy of this batch, matched on its numbers and never on its content, or null. */
    Stored duplicateOf(Batch batch) {
        ProducerState state = producers.get(batch.producerId());
        if (state != null && state.epoch == batch.epoch()) {
            for (Stored stored : state.recent) {
                if (stored.batch.firstSequence() == batch.firstSequence()
                        && stored.batch.lastSequence() == batch.lastSequence()) {
                    return stored;
                }
            }
        }
        return null;
    }

    /** Whether this batch is in the log, and too many have followed it for a retry to be recognised. */
    boolean hasForgotten(Batch batch) {
        long fromItOn = items.stream()
                .filter(item -> item instanceof Stored stored && stored.batch.producerId() == batch.producerId())
                .map(item -> ((Stored) item).batch)
                .dropWhile(earlier -> !earlier.equals(batch))
                .count();
        return batch.isIdempotent() && forgotten.isEmpty() && fromItOn > BATCHES_REMEMBERED;
    }

    /**
     * Checks a batch's epoch and sequence.
     *
     * @param ifUnknownProducer the answer to an unknown producer that does not start at 0; most brokers accept it
     */
    ErrorCode checkNumbers(Batch batch, ErrorCode ifUnknownProducer) {
        if (!batch.isIdempotent()) {
            return ErrorCode.NONE;
        }
        ProducerState state = producers.get(batch.producerId());
        if (state == null) {
            return batch.firstSequence() == 0 ? ErrorCode.NONE : ifUnknownProducer;
        }
        if (batch.epoch() < state.epoch) {
            return ErrorCode.INVALID_PRODUCER_EPOCH;
        }
        int expected = batch.epoch() > state.epoch ? 0 : state.nextSequence;
        return batch.firstSequence() == expected ? ErrorCode.NONE : ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER;
    }

    Stored append(Batch batch) {
        boolean unknownProducer = batch.isIdempotent() && !producers.containsKey(batch.producerId());
        if (unknownProducer && (forgotten.contains(batch.producerId()) || (recreated && continuesDeletedLog(batch)))) {
            unguardedUpTo = cluster.newestRecordSeen();
        }
        Stored stored = new Stored(batch, endOffset, unguardedUpTo);
        add(stored);
        return stored;
    }

    void appendMarker(long producerId, short epoch, boolean commit) {
        add(new Marker(producerId, epoch, commit));
    }

    /** Moves a producer's next sequence from {@code from} to {@code to}, once in an epoch, and says whether it did. */
    boolean skipSequences(long producerId, short epoch, int from, int to) {
        ProducerState state = producers.get(producerId);
        boolean agreed = state != null && state.epoch == epoch && state.nextSequence == from && !state.skipped;
        if (agreed) {
            Skip skip = new Skip(producerId, epoch, to);
            items.add(skip);
            remember(skip);
        }
        return agreed;
    }

    /** Drops the producer state, as brokers do when it is old, except in the middle of a transaction. */
    public void forgetProducers() {
        if (producers.values().stream().noneMatch(state -> state.inTransaction)) {
            forgotten.addAll(producers.keySet());
            producers.clear();
            rememberedFrom = items.size();
        }
    }

    /** Drops the state of each producer whose last batch is older than this, and says whether there was one. */
    boolean expireProducers(long beforeMs) {
        List<Long> expired = producers.keySet().stream()
                .filter(id -> producers.get(id).recent.getLast().batch.maxTimestampMs() < beforeMs)
                .toList();
        for (long id : expired) {
            producers.remove(id);
            forgotten.add(id);
            expiredAt.put(id, items.size());
        }
        return !expired.isEmpty();
    }

    /** The batches among the first so many items. */
    List<Stored> batches(int size) {
        return items.stream()
                .limit(size)
                .filter(Stored.class::isInstance)
                .map(Stored.class::cast)
                .toList();
    }

    /** A broker that restarts reads the producer state from a snapshot, which has only each producer's last batch. */
    void rememberOnlyLastBatches() {
        for (ProducerState state : producers.values()) {
            while (state.recent.size() > 1) {
                state.recent.remove();
            }
        }
    }

    /** Cuts the log to what the new leader has, and rebuilds the producer state from that. */
    void truncate(int size) {
        while (items.size() > size) {
            Stored lost = (Stored) items.remove(items.size() - 1);
            truncated.add(lost);
            endOffset = lost.offset;
        }
        producers.clear();
        for (int i = rememberedFrom; i < size; i++) {
            if (!(items.get(i) instanceof Stored stored && i < expiredAt.getOrDefault(stored.batch.producerId(), 0))) {
                remember(items.get(i));
            }
        }
    }

    /** Sequence 0 is a fresh start, unless the numbers had come round to it in the topic that was deleted. */
    private boolean continuesDeletedLog(Batch batch) {
        return batch.firstSequence() != 0
                || cluster.logs().stream()
                        .filter(log -> log.deleted && log.name.equals(name))
                        .map(log -> log.producers.get(batch.producerId()))
                        .anyMatch(state -> state != null && state.epoch == batch.epoch() && state.skipped);
    }

    private void add(Item item) {
        items.add(item);
        endOffset += item instanceof Stored stored ? stored.batch.ids().size() : 1;
        remember(item);
    }

    private void remember(Item item) {
        if (item instanceof Marker marker) {
            stateAt(marker.producerId, marker.epoch).inTransaction = false;
        } else if (item instanceof Skip skip) {
            ProducerState state = stateAt(skip.producerId, skip.epoch);
            state.nextSequence = skip.nextSequence;
            state.skipped = true;
            state.recent.clear();
        } else if (item instanceof Stored stored && stored.batch.isIdempotent()) {
            ProducerState state = stateAt(stored.batch.producerId(), stored.batch.epoch());
            state.inTransaction = stored.batch.transactional();
            state.nextSequence = (stored.batch.lastSequence() + 1) & Integer.MAX_VALUE;
            state.recent.add(stored);
            if (state.recent.size() > BATCHES_REMEMBERED) {
                state.recent.remove();
            }
        }
    }

    private ProducerState stateAt(long producerId, short epoch) {
        ProducerState state = producers.computeIfAbsent(producerId, unused -> new ProducerState());
        if (epoch > state.epoch) {
            state.epoch = epoch;
            state.nextSequence = 0;
            state.skipped = false;
            state.recent.clear();
        }
        return state;
    }

    /** The producer's next marker decides, whichever transaction the application meant the batch for. */
    private Entry.Visibility visibility(Batch batch, int position) {
        if (!batch.transactional()) {
            return Entry.Visibility.VISIBLE;
        }
        for (Item later : items.subList(position, items.size())) {
            if (later instanceof Marker marker && marker.producerId == batch.producerId()) {
                return marker.commit ? Entry.Visibility.VISIBLE : Entry.Visibility.ABORTED;
            }
        }
        return Entry.Visibility.HANGING;
    }

    private void addEntries(List<Entry> entries, Stored stored, Entry.Visibility visibility) {
        long offset = stored.offset;
        for (int id : stored.batch.ids()) {
            entries.add(
                    new Entry(this, offset++, id, stored.batch.producerId(), visibility, id <= stored.unguardedUpTo));
        }
    }

    @Override
    public String toString() {
        return deleted ? name + " (deleted)" : name.toString();
    }
}
