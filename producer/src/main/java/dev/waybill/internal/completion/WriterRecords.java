package dev.waybill.internal.completion;

import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.support.BytePool;
import dev.waybill.internal.support.PackedNumbers;
import dev.waybill.internal.wire.batch.SerializedRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The records of one batch that one listener hears about: each one's place and id. */
final class WriterRecords {
    private static final int ENTRY_BYTES = Integer.BYTES + Long.BYTES;

    final TopicWriter.Listener listener;
    final @Nullable WriterRecords next;
    private final PackedNumbers entries;

    WriterRecords(TopicWriter.Listener listener, BytePool pool, @Nullable WriterRecords next) {
        this.listener = listener;
        this.entries = new PackedNumbers(pool);
        this.next = next;
    }

    void add(int index, long id) {
        entries.ensure(ENTRY_BYTES);
        entries.addInt(index);
        entries.addLong(id);
    }

    /** Tells the listener, in the order written. {@code content} holds the failed records by their place. */
    void report(BatchResult batchResult, SerializedRecord[] content) {
        TopicPartition partition = batchResult.partition();
        int run = 0;
        while (entries.hasNext()) {
            int index = entries.nextInt();
            long id = entries.nextLong();
            Exception error = batchResult.finalVerdict(index).error();
            if (error == null) {
                run++;
            } else {
                tellWritten(partition, run);
                run = 0;
                CallbackExecutor.call(listener, id, recordAt(index, content, partition), error);
            }
        }
        tellWritten(partition, run);
        entries.release();
    }

    private static ProducerRecord<byte[], byte[]> recordAt(
            int index, SerializedRecord[] content, TopicPartition partition) {
        // The content is missing only if the engine died with it.
        return index < content.length && content[index] != null
                ? content[index].toProducerRecord(partition.topic(), partition.partition())
                : new ProducerRecord<>(
                        partition.topic(), partition.partition() < 0 ? null : partition.partition(), null, null);
    }

    private void tellWritten(TopicPartition partition, int count) {
        try {
            if (count > 0) {
                listener.onWritten(partition.partition(), count);
            }
        } catch (Throwable thrown) {
            CallbackExecutor.ignore(thrown);
        }
    }
}
