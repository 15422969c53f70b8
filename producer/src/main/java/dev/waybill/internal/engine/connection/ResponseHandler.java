package dev.waybill.internal.engine.connection;

import org.apache.kafka.common.KafkaException;

/** Hears how one request ends. Exactly one method is called, and after it nothing reads the request's buffers. */
public interface ResponseHandler<R> {
    void onReply(R reply);

    /** A request that expects no reply has left. */
    default void onSentOneWay() {}

    /**
     * The connection closed first.
     *
     * @param mayHaveArrived false if the request never left whole, so that the broker cannot act on it
     */
    void onLost(KafkaException cause, boolean mayHaveArrived);
}
