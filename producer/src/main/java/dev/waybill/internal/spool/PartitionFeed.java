package dev.waybill.internal.spool;

import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.LogPosition;
import dev.waybill.internal.spool.format.NumberedBatch;
import dev.waybill.internal.spool.log.SpoolQueue;
import dev.waybill.internal.wire.batch.EncodedRecords;
import dev.waybill.internal.wire.batch.ProducerId;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import dev.waybill.internal.wire.codec.Compression;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one partition's queue into numbered batches for the engine. A batch's numbers are synced before the engine hears
 * of it, so whatever a broker may hold can be sent again exactly as it was.
 *
 * <p>The public methods are the engine's, and only post to the spool's thread.
 */
public final class PartitionFeed {
    /** As many as a broker remembers, so that it recognises a resend of the oldest. */
    private static final int MOST_NUMBERED = 5;

    /**
     * The engine's leave to number and load batches, which it gives while it could send them.
     *
     * @param producer the identity for new batches. Their sequence starts at 0 when that changes
     * @param batchBytes the size, uncompressed, beyond which a batch takes no further record
     */
    public record Permit(ProducerId producer, int batchBytes, BatchMemory.Share memory) {}

    private record Unsynced(NumberedBatch numbers, LoadedBatch content) {}

    private final SpoolContext context;
    private final SpoolQueue queue;
    private final TopicBacklog topic;
    private final Consumer<PartitionFeed> activate;
    private final Frame.Progress recovered;
    private final List<Unsynced> unsynced = new ArrayList<>(0);

    /** The records that Kafka has refused, by index, with the reason. */
    private final NavigableMap<Long, String> refused = new TreeMap<>();

    private @Nullable Permit permit;
    private boolean permitWanted;
    private int round;

    /** How often the engine has dropped its batches' bytes: by its own count, on its thread, and as far as this has heard. */
    private int withdrawals;

    private int withdrawalsHeard;
    private ProducerId producer = ProducerId.NONE;
    private int nextSequence;

    /** The engine has the bytes of the numbered batches before this index. */
    private long loadedEnd;

    /** Batches that start before {@link #halvedEnd} hold at most this many records. */
    private int halvedRecords;

    private long halvedEnd;

    PartitionFeed(SpoolContext context, SpoolQueue queue, TopicBacklog topic, Consumer<PartitionFeed> activate) {
        this.context = context;
        this.queue = queue;
        this.topic = topic;
        this.activate = activate;
        this.recovered = queue.progress();
    }

    public TopicPartition partition() {
        return queue.id().topicPartition();
    }

    /** How far earlier runs had got. Any of the numbered batches may be in Kafka. */
    public Frame.Progress recovered() {
        return recovered;
    }

    /** Whether the queue holds a record with this index or a higher one. */
    public boolean holdsFrom(long index) {
        return queue.backlog().end() > index;
    }

    /** Gives a permit, or withdraws it. After that the engine has kept no batch's bytes. */
    public void setPermit(@Nullable Permit next) {
        int count = next == null ? ++withdrawals : withdrawals;
        command(() -> {
            withdrawalsHeard = count;
            permit = next;
            permitWanted = false;
            loadedEnd = next == null ? 0 : loadedEnd;
        });
    }

    /** Says how far the log had got before any batch that is numbered from now on was sent. */
    public void setLogEnd(LogPosition end) {
        command(() -> {
            if (queue.progress().numbered().isEmpty()) {
                context.log.setProgress(queue, queue.progress().withSearchFrom(end));
            }
        });
    }

    /**
     * Says that the oldest numbered batch is in Kafka.
     *
     * @param offset its first record's, or -1
     * @param searchFrom a position before which no later batch lies
     */
    public void delivered(NumberedBatch batch, long offset, LogPosition searchFrom) {
        command(() -> {
            context.reports.delivered(queue, batch, offset);
            context.log.setProgress(
                    queue, queue.progress().withDone(batch.end()).withSearchFrom(searchFrom));
        });
    }

    /**
     * Drops all numbers and the permit, and starts a new round, because a batch cannot be written as it is.
     *
     * @param halve whether its records must go in smaller batches
     * @param errors why some of its records are refused for good, by their place in it
     */
    public void regroup(NumberedBatch batch, boolean halve, Map<Integer, String> errors) {
        int count = ++withdrawals;
        command(() -> {
            withdrawalsHeard = count;
            round++;
            permit = null;
            permitWanted = false;
            loadedEnd = 0;
            unsynced.forEach(dropped -> dropped.content().release());
            unsynced.clear();
            context.log.setProgress(queue, queue.progress().withNumbered(List.of()));
            errors.forEach((place, error) -> refused.put(batch.first() + place, error));
            if (halve) {
                halvedRecords = (batch.count() + 1) / 2;
                halvedEnd = batch.end();
            }
        });
    }

    private void command(Runnable change) {
        context.post(() -> {
            change.run();
            activate.accept(this);
        });
    }

    /**
     * Does what it can, and says whether it needs another turn even if neither its queue nor the engine has news.
     *
     * @param partial whether a batch that could still grow may be numbered now
     */
    boolean work(boolean partial) throws IOException {
        Permit current = permit;
        if (current == null) {
            boolean hasWork = queue.backlog().records() > 0
                    || !queue.progress().numbered().isEmpty();
            if (hasWork && !permitWanted) {
                permitWanted = true;
                context.tell(sink -> sink.permitWanted(this));
            }
            return false;
        }
        for (NumberedBatch batch : queue.progress().numbered()) {
            if (batch.first() >= loadedEnd
                    && unsynced.stream().noneMatch(own -> own.numbers().equals(batch))) {
                if (!current.memory().hasRoom()) {
                    return true;
                }
                reload(batch, current);
            }
        }
        return number(current, partial);
    }

    boolean hasUnsynced() {
        return !unsynced.isEmpty();
    }

    /** Hands the engine the batches whose numbers have just been synced. */
    void synced() {
        List<NumberedBatch> batches = unsynced.stream().map(Unsynced::numbers).toList();
        int current = round;
        if (!batches.isEmpty()) {
            context.tell(sink -> sink.numbered(this, current, batches));
        }
        unsynced.forEach(batch -> handOver(batch.numbers(), batch.content()));
        unsynced.clear();
    }

    private boolean number(Permit current, boolean partial) throws IOException {
        while (true) {
            List<NumberedBatch> numbered = queue.progress().numbered();
            long first = queue.firstFrom(queue.progress().numberedEnd());
            // An earlier run's batches are settled before any goes under another identity.
            boolean settled = numbered.isEmpty() || numbered.get(0).producer().equals(current.producer());
            if (first == Long.MAX_VALUE || numbered.size() >= MOST_NUMBERED || !settled) {
                return false;
            }
            refused.headMap(first).clear();
            if (refused.containsKey(first)
                    && !context.shared.settings.delivery().stopOnFailure()) {
                return numbered.isEmpty() && setAside(first);
            }
            long mostRecords = mostRecords(first);
            long bytes = queue.bytesFrom(first, current.batchBytes());
            boolean canGrow = bytes < current.batchBytes() && mostRecords == Integer.MAX_VALUE;
            if (canGrow && !numbered.isEmpty()) {
                return false;
            } else if ((canGrow && !partial)
                    || first >= topic.heldFrom()
                    || !current.memory().hasRoom()
                    || context.reports.isListenerBehind()) {
                return true;
            }
            int expected = (int) Math.min(current.batchBytes(), RecordBatchBuilder.HEADER_BYTES + bytes);
            LoadedBatch content = load(current, expected, first, mostRecords, current.batchBytes());
            if (content.builder().count() == 0) {
                content.release();
            } else {
                assignNumbers(current, first, content);
            }
        }
    }

    /** A batch ends before a refused record. Under {@code waybill.stop.on.failure} that one is tried again, alone. */
    private long mostRecords(long first) {
        Long nextRefused = refused.ceilingKey(first);
        long most = first < halvedEnd ? halvedRecords : Integer.MAX_VALUE;
        return nextRefused == null ? most : Math.min(most, Math.max(1, nextRefused - first));
    }

    private void assignNumbers(Permit current, long first, LoadedBatch content) {
        if (!producer.equals(current.producer())) {
            producer = current.producer();
            nextSequence = 0;
        }
        // A topic with LogAppendTime replaces the records' own time with one that is yet to come.
        long expiryFromMs = Math.min(content.builder().maxTimestampMs(), context.epochMs());
        NumberedBatch batch = new NumberedBatch(first, content.builder().count(), producer, nextSequence, expiryFromMs);
        nextSequence = batch.nextSequence();
        List<NumberedBatch> numbered = new ArrayList<>(queue.progress().numbered());
        numbered.add(batch);
        context.log.setProgress(queue, queue.progress().withNumbered(numbered));
        unsynced.add(new Unsynced(batch, content));
    }

    private void reload(NumberedBatch batch, Permit current) throws IOException {
        int expected = (int) Math.min(
                current.batchBytes(),
                RecordBatchBuilder.HEADER_BYTES + queue.bytesFrom(batch.first(), current.batchBytes()));
        LoadedBatch content = load(current, expected, batch.first(), batch.count(), Integer.MAX_VALUE);
        if (content.builder().count() == batch.count()) {
            handOver(batch, content);
        } else {
            content.release();
            loadedEnd = batch.end();
            context.tell(sink -> sink.loaded(this, batch, null));
        }
    }

    private LoadedBatch load(Permit current, int expectedBytes, long first, long mostRecords, int mostBytes)
            throws IOException {
        LoadedBatch content =
                new LoadedBatch(current.memory(), Math.max(RecordBatchBuilder.HEADER_BYTES, expectedBytes));
        try {
            content.fill(context.log.reader(), queue, first, mostRecords, mostBytes);
            return content;
        } catch (IOException failure) {
            content.release();
            throw failure;
        }
    }

    private void handOver(NumberedBatch batch, LoadedBatch content) {
        // After a withdrawn permit, earlier batches may still have to be loaded again.
        boolean inTurn = permit != null
                && queue.progress().numbered().stream()
                        .noneMatch(earlier -> earlier.first() >= loadedEnd && earlier.first() < batch.first());
        if (!inTurn) {
            content.release();
            activate.accept(this);
            return;
        }
        loadedEnd = batch.end();
        Compression kind = context.codecs.kind();
        int heard = withdrawalsHeard;
        Consumer<SpoolSink> message = sink -> {
            if (heard == withdrawals) {
                sink.loaded(this, batch, content);
            } else {
                // Kept, these bytes could take the memory that the batch before them needs to be loaded again.
                content.release();
                context.entrance.mailbox.wakeEngine();
            }
        };
        if (kind == Compression.NONE) {
            context.tell(message);
        } else {
            context.workers.execute(() -> {
                context.codecs.use(codec -> content.compress(kind, codec));
                context.tell(message);
            });
        }
    }

    /** Prepares the move of the refused records at the front. Returns true: the queue is not finished with. */
    private boolean setAside(long first) throws IOException {
        Frame.Records frame =
                context.hasRoomForMove(queue) ? context.log.reader().read(queue, first) : null;
        if (frame != null && frame.first() == first) {
            Move move = new Move(queue, first, frame.acceptedMs());
            EncodedRecords.Cursor record = frame.records().cursor();
            while (refused.containsKey(move.end()) && move.bytes() <= context.moveBytes() && record.next()) {
                move.aside(record, queue.id().partition(), Objects.requireNonNull(refused.get(move.end())));
            }
            context.moves.put(queue, move);
        }
        return true;
    }
}
