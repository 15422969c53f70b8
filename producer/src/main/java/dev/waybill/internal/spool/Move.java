package dev.waybill.internal.spool;

import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.Generations;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.spool.log.SpoolQueue;
import dev.waybill.internal.wire.batch.EncodedRecords;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records that leave the front of one queue for others, all in one group: to their partitions, or aside. */
final class Move {
    private static final int LONGEST_ERROR = 2_000;

    private static final class Part {
        final QueueId queue;
        final String error;
        final RecordBatchBuilder builder = new RecordBatchBuilder(new byte[RecordBatchBuilder.HEADER_BYTES]);

        Part(QueueId queue, String error) {
            this.queue = queue;
            this.error = error;
        }
    }

    final SpoolQueue source;
    private final long first;
    private final long acceptedMs;
    private final List<Part> parts = new ArrayList<>();
    private final Map<Integer, Part> byPartition = new HashMap<>();
    private long end;

    /** Starts an empty move at the source's first record. */
    Move(SpoolQueue source, long first, long acceptedMs) {
        this.source = source;
        this.first = first;
        this.end = first;
        this.acceptedMs = acceptedMs;
    }

    /** The index of the record to add next. */
    long end() {
        return end;
    }

    boolean isEmpty() {
        return end == first;
    }

    void toPartition(EncodedRecords.Cursor record, int partition) {
        add(record, byPartition.computeIfAbsent(partition, unused -> newPart(partition, "")), 0);
    }

    /** Sets a record aside. It keeps its partition, which may be -1. */
    void aside(EncodedRecords.Cursor record, int partition, String cause) {
        String error = cause.length() > LONGEST_ERROR ? cause.substring(0, LONGEST_ERROR) : cause;
        Part part = byPartition.get(QueueId.SET_ASIDE);
        if (part == null || !part.error.equals(error)) {
            part = newPart(QueueId.SET_ASIDE, error);
            byPartition.put(QueueId.SET_ASIDE, part);
        }
        add(record, part, partition);
    }

    private Part newPart(int partition, String error) {
        Part part = new Part(source.id().sibling(partition), error);
        parts.add(part);
        return part;
    }

    private void add(EncodedRecords.Cursor record, Part part, int offsetDelta) {
        RecordBatchBuilder builder = part.builder;
        int size = builder.size() + record.maxSize();
        if (size > builder.capacity()) {
            byte[] unused = builder.moveTo(new byte[Math.max(size, 2 * builder.capacity())]);
        }
        record.appendTo(builder, offsetDelta);
        end++;
    }

    /** What it will add to the log, from above. */
    long bytes() {
        return parts.stream()
                .mapToLong(part -> SpoolLog.costOf(part.queue.topic(), part.builder.size() + 3L * part.error.length()))
                .sum();
    }

    /** Adds it to the group under way, and returns the frames. */
    List<Frame.Records> write(SpoolLog log) throws IOException {
        List<Frame.Records> frames = new ArrayList<>();
        for (Part part : parts) {
            boolean aside = part.queue.partition() == QueueId.SET_ASIDE;
            long generation = aside ? log.catalog().generation() : Generations.of(first);
            long index = log.catalog().queue(part.queue).takeIndexes(generation, part.builder.count());
            Frame.Records frame = new Frame.Records(part.queue, index, acceptedMs, part.error, part.builder.encoded());
            log.append(frame);
            frames.add(frame);
        }
        log.removeBefore(source, end);
        return frames;
    }
}
