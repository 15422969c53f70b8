package dev.waybill.internal.spool.format;

import dev.waybill.internal.wire.batch.EncodedRecords;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What a segment file is a sequence of. */
public sealed interface Frame {
    /**
     * Starts a segment, and is repeated when the cluster becomes known.
     *
     * @param previous the number of the newest earlier segment that holds anything, or -1. Those in between are void
     * @param previousLength how much of that segment was synced, or -1 if it ends with a summary
     * @param maxBytes the limit under which the spool was filled
     * @param clusterId empty until a cluster has been reached
     */
    record Start(long previous, int previousLength, long maxBytes, String clusterId) implements Frame {}

    /**
     * Consecutive records of one queue.
     *
     * @param first the index of the first one
     * @param error why they were set aside; empty in other queues
     */
    record Records(QueueId queue, long first, long acceptedMs, String error, EncodedRecords records) implements Frame {
        public long end() {
            return first + records.count();
        }

        /** Copies the records out. */
        public List<ProducerRecord<byte[], byte[]>> toProducerRecords() {
            List<ProducerRecord<byte[], byte[]>> copies = new ArrayList<>();
            for (EncodedRecords.Cursor record = records.cursor(); record.next(); ) {
                int partition = queue.partition() < 0 ? record.offsetDelta() : queue.partition();
                copies.add(record.copy().toProducerRecord(queue.topic(), partition));
            }
            return copies;
        }

        /** The same, valid after its reader has gone on. */
        public Records copy() {
            return new Records(queue, first, acceptedMs, error, records.copy());
        }

        /** The same without the records before {@code index}. */
        public Records from(long index) {
            return index == first
                    ? this
                    : new Records(queue, index, acceptedMs, error, records.skip((int) (index - first)));
        }
    }

    /**
     * How far a queue has got. It replaces the queue's earlier ones.
     *
     * @param done every record with a lower index has left the queue
     * @param doubtfulBefore records with a lower index may be in Kafka under numbers that are lost
     * @param numbered in order. Each is sent only after the one before it has been acknowledged.
     */
    record Progress(QueueId queue, long done, long doubtfulBefore, LogPosition searchFrom, List<NumberedBatch> numbered)
            implements Frame {
        /** The same once the records before this index have left, and their batches with them. */
        public Progress withDone(long index) {
            List<NumberedBatch> left =
                    numbered.stream().filter(batch -> batch.first() >= index).toList();
            return new Progress(queue, Math.max(done, index), doubtfulBefore, searchFrom, left);
        }

        public Progress withDoubtfulBefore(long index) {
            return new Progress(queue, done, Math.max(doubtfulBefore, index), searchFrom, numbered);
        }

        public Progress withSearchFrom(LogPosition position) {
            return new Progress(queue, done, doubtfulBefore, position, numbered);
        }

        public Progress withNumbered(List<NumberedBatch> batches) {
            return new Progress(queue, done, doubtfulBefore, searchFrom, List.copyOf(batches));
        }

        /** The index after the numbered batches. */
        public long numberedEnd() {
            return numbered.isEmpty() ? done : numbered.get(numbered.size() - 1).end();
        }
    }

    /** Ends a group of frames that count together or not at all. Everything before the group had been synced. */
    record Commit(int groupStart) implements Frame {}

    /** Where each frame of an extent lies. */
    record Index(FrameIndex frames) implements Frame {}

    /** In a summary: records of one queue with consecutive indexes, whose {@link Index} is at {@code indexPosition}. */
    record Extent(QueueId queue, long first, int count, int bytes, long acceptedMs, int indexPosition)
            implements Frame {}

    /** The last frame of a segment that has a summary, which spares a start the reading of the rest. */
    record Seal(int summaryStart) implements Frame {}
}
