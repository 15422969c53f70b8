package dev.waybill.delivery;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Sends byte ranges to one topic without allocating per record. It shares its producer's buffer, ordering,
 * transactions, {@code flush} and promises, but not its serializers or interceptors.
 *
 * <p>Describe a record with {@link #key}, {@link #header}, {@link #timestamp} and {@link #partition}, each optional,
 * and end it with {@link #write}. The ranges must stay unchanged until {@code write} returns, and are free after that.
 * If any of these calls throws, what was said of that record is dropped.
 *
 * <p>A writer is for one thread at a time; give each thread its own. Only Waybill implements this interface.
 */
public interface TopicWriter {
    /** Sets who hears the verdicts of records written from now on. Without a listener, failures are logged. */
    TopicWriter listener(Listener listener);

    /** Sets the next record's key. A null array means no key, which is the default. */
    TopicWriter key(byte @Nullable [] bytes, int offset, int length);

    /** Adds a header to the next record. The name is UTF-8; a null array is a null value. */
    TopicWriter header(
            byte[] name, int nameOffset, int nameLength, byte @Nullable [] value, int valueOffset, int valueLength);

    /** Sets the next record's time in milliseconds since 1970, which must not be negative. The default is now. */
    TopicWriter timestamp(long epochMs);

    /** Sets the next record's partition, which must not be negative. The default is chosen as {@code send} does. */
    TopicWriter partition(int partition);

    /**
     * Buffers the record, with this value (a null array is a tombstone). It waits and throws as {@code send} does. A
     * record that {@code send} would return a failed future for is reported to the listener before this returns.
     *
     * @param id any number, such as a line number, by which the listener will know the record if it fails
     */
    void write(long id, byte @Nullable [] value, int offset, int length);

    /**
     * Hears each record's verdict exactly once. It runs where callbacks run and under their rules: on the callback
     * thread, except for records that {@link #write} refuses, which are reported on the writing thread.
     */
    interface Listener {
        /** Says that {@code count} more of this writer's records are in {@code partition}. With a spool they are on disk, and the partition is -1 if the topic is not known yet. */
        void onWritten(int partition, int count);

        /**
         * Says that one record failed.
         *
         * @param id the number given to {@link #write}
         * @param record a copy of the record, with its partition if it had been given one
         * @param error the exception that a callback would get, which carries a {@link DeliveryFailure}
         */
        void onFailed(long id, ProducerRecord<byte[], byte[]> record, Exception error);
    }
}
