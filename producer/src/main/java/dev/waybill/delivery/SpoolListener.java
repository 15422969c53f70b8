package dev.waybill.delivery;

import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Hears what becomes of records after the spool has accepted them, those of earlier runs included. Give an instance, or
 * the name of a class with a public constructor without arguments, as {@code waybill.spool.listener}.
 *
 * <p>It runs where callbacks run and under their rules, and hears each partition's records in order. A slow listener
 * slows delivery down. It is not told durably: around a crash it may hear of a record twice, or not at all.
 */
public interface SpoolListener {
    /**
     * Says that a record is in Kafka.
     *
     * @param record a copy of the record, with its partition and timestamp
     * @param offset its offset, or -1 if the broker confirmed the record without saying where it lies
     */
    default void onDelivered(ProducerRecord<byte[], byte[]> record, long offset) {}

    /**
     * Says that a record was refused for good, and stays in the spool until someone removes it.
     *
     * @param record a copy of the record, with its partition if it had been given one
     * @param error why, in words for a person
     */
    default void onSetAside(ProducerRecord<byte[], byte[]> record, String error) {}
}
