package dev.waybill.internal.spool;

import dev.waybill.internal.buffer.Routing;
import dev.waybill.internal.buffer.SpoolTopic;
import dev.waybill.internal.model.TopicLayout;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.Generations;
import dev.waybill.internal.spool.log.SpoolQueue;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.batch.EncodedRecords;
import dev.waybill.internal.wire.batch.SerializedRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One topic's records that were accepted before its partitions were known. Once they are, it moves them to their
 * partitions' queues, and until then keeps newer records in those queues from leaving first.
 */
final class TopicBacklog {
    private static final long RETRY_NS = 1000 * Nanos.PER_MS;

    private final SpoolContext context;
    private final SpoolQueue queue;
    private final SpoolTopic topic;
    private boolean asked;
    private boolean partitioning;
    private boolean complete;
    private long notBeforeNs;

    TopicBacklog(SpoolContext context, String name) {
        this.context = context;
        this.queue = context.log.catalog().queue(new QueueId(name, QueueId.UNPARTITIONED));
        this.topic = context.entrance.topic(name);
    }

    /** The index from which the records in a partition's queue must still wait. */
    long heldFrom() {
        long first = queue.backlog().first();
        if (first != Long.MAX_VALUE) {
            return Generations.firstIndex(Generations.of(first) + 1);
        }
        complete = complete
                || (topic.takesNoMoreUnpartitioned()
                        && !context.intake.holdsUnpartitioned(queue.id().topic()));
        return complete
                ? Long.MAX_VALUE
                : Generations.firstIndex(context.log.catalog().generation() + 1);
    }

    boolean isEmpty() {
        return queue.backlog().records() == 0;
    }

    /** Starts on the next records if it can, and returns when it wants another turn though nothing else happens. */
    long work(long nowNs) throws IOException {
        if (!topic.isKnown()) {
            if (!asked) {
                asked = true;
                context.tell(sink -> sink.topicWanted(queue.id().topic()));
            }
        } else if (nowNs < notBeforeNs) {
            return notBeforeNs;
        } else if (!partitioning && context.hasRoomForMove(queue)) {
            List<Frame.Records> slice = readSlice();
            if (!slice.isEmpty()) {
                partitioning = true;
                context.movesBegun++;
                int anyPartition = drawPartition();
                context.workers.execute(() -> partition(slice, anyPartition));
            }
        }
        return Nanos.NEVER;
    }

    /** Copies of some consecutive frames. */
    private List<Frame.Records> readSlice() throws IOException {
        List<Frame.Records> slice = new ArrayList<>();
        long bytes = 0;
        Frame.Records frame = context.log.reader().read(queue, 0);
        while (frame != null
                && (slice.isEmpty()
                        || frame.first() == slice.get(slice.size() - 1).end())) {
            slice.add(frame.copy());
            bytes += frame.records().bytes().remaining();
            frame = bytes < context.moveBytes() ? context.log.reader().read(queue, frame.end()) : null;
        }
        return slice;
    }

    /** Where this slice's records without a key go: a partition with a leader, if there is one. */
    private int drawPartition() {
        TopicLayout layout = topic.routing().layout();
        int count = layout.partitions().size();
        int drawn = context.random.nextInt(count);
        return IntStream.range(drawn, drawn + count)
                .map(i -> i % count)
                .filter(i -> layout.leaderOf(i) != null)
                .findFirst()
                .orElse(drawn);
    }

    /** Runs on a worker, since the partitioner may be the application's. */
    private void partition(List<Frame.Records> slice, int anyPartition) {
        Move move = new Move(queue, slice.get(0).first(), slice.get(0).acceptedMs());
        for (Frame.Records frame : slice) {
            for (EncodedRecords.Cursor record = frame.records().cursor(); record.next(); ) {
                try {
                    int partition = record.offsetDelta() >= 0 ? record.offsetDelta() : partitionOf(record.copy());
                    move.toPartition(record, partition >= 0 ? partition : anyPartition);
                } catch (Throwable thrown) { // Scala and Kotlin partitioners throw checked exceptions too.
                    String error = "The partitioner threw " + thrown;
                    if (context.shared.settings.delivery().stopOnFailure()) {
                        context.post(() -> partitioned(move, error));
                        return;
                    }
                    move.aside(record, Routing.ANY_PARTITION, error);
                }
            }
        }
        context.post(() -> partitioned(move, null));
    }

    private int partitionOf(SerializedRecord record) {
        return topic.partitionLate(record.key(), record.value());
    }

    private void partitioned(Move move, @Nullable String stopError) {
        partitioning = false;
        context.movesBegun--;
        context.reports.setPartitionerError(queue.id().topic(), stopError);
        notBeforeNs = stopError == null ? 0 : context.shared.clock.nanos() + RETRY_NS;
        if (!move.isEmpty()) {
            context.moves.put(queue, move);
        }
    }
}
