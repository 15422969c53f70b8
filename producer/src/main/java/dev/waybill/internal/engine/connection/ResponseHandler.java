package dev.waybill.internal.engine.connection;

import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;

/** Hears how one request ends. Exactly one method is called, and after it nothing reads the request's buffers. */
public interface ResponseHandler<R> {
    /** A handler for a request that changes nothing, so that it does not matter whether a lost one arrived. */
    static <R> ResponseHandler<R> of(Consumer<R> onReply, Consumer<KafkaException> onLost) {
        return new ResponseHandler<>() {
            @Override
            public void onReply(R reply) {
                onReply.accept(reply);
            }

            @Override
            public void onLost(KafkaException cause, boolean mayHaveArrived) {
                onLost.accept(cause);
            }
        };
    }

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
