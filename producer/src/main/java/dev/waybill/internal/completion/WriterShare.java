package dev.waybill.internal.completion;

import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.support.BytePool;
import dev.waybill.internal.wire.batch.LooseRecord;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The records of one batch that one listener hears about: each one's place and id, packed in a reused array. */
final class WriterShare {
    private static final int ENTRY_BYTES = Integer.BYTES + Long.BYTES;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /** Too small for the pool, so that a batch of a few records costs little. */
    private static final int FIRST_BYTES = 8 * ENTRY_BYTES;

    final TopicWriter.Listener listener;
    final @Nullable WriterShare next;
    private final BytePool pool;
    private byte[] entries = new byte[FIRST_BYTES];
    private int end;

    WriterShare(TopicWriter.Listener listener, BytePool pool, @Nullable WriterShare next) {
        this.listener = listener;
        this.pool = pool;
        this.next = next;
    }

    void add(int index, long id) {
        if (end + ENTRY_BYTES > entries.length) {
            grow();
        }
        INT.set(entries, end, index);
        LONG.set(entries, end + Integer.BYTES, id);
        end += ENTRY_BYTES;
    }

    private void grow() {
        byte[] larger = pool.take(BytePool.roundUp(2 * entries.length));
        System.arraycopy(entries, 0, larger, 0, end);
        pool.give(entries);
        entries = larger;
    }

    /** Tells the listener, in the order written. {@code content} holds the failed records by their place. */
    void report(Receipt receipt, LooseRecord[] content) {
        TopicPartition partition = receipt.partition();
        int run = 0;
        for (int at = 0; at < end; at += ENTRY_BYTES) {
            int index = (int) INT.get(entries, at);
            Exception error = receipt.finalVerdict(index).error();
            if (error == null) {
                run++;
            } else {
                tellWritten(partition, run);
                run = 0;
                long id = (long) LONG.get(entries, at + Integer.BYTES);
                Callbacks.call(listener, id, recordAt(index, content, partition), error);
            }
        }
        tellWritten(partition, run);
        pool.give(entries);
    }

    private static ProducerRecord<byte[], byte[]> recordAt(int index, LooseRecord[] content, TopicPartition partition) {
        // The content is missing only if the engine died with it.
        return index < content.length && content[index] != null
                ? content[index].toProducerRecord(partition.topic(), partition.partition())
                : new ProducerRecord<>(partition.topic(), partition.partition(), null, null);
    }

    private void tellWritten(TopicPartition partition, int count) {
        try {
            if (count > 0) {
                listener.onWritten(partition.partition(), count);
            }
        } catch (Throwable thrown) {
            Callbacks.ignore(thrown);
        }
    }
}
