package dev.waybill.internal.net.channel;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.wire.Request;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;

/**
 * A connection as seen by the steps that make it ready, such as a login. Their continuations run on the network
 * thread, and never once the connection has closed.
 */
public interface SetupChannel {
    Endpoint endpoint();

    /** Sends a request of the link's own, which the engine does not hear of. */
    <R> void ask(Request<R> request, short version, Consumer<R> then);

    /** Runs slow work or user code on another thread. An exception from it fails the connection. */
    <T> void offload(Supplier<T> work, Consumer<T> then);

    /** Closes the connection and reports this cause. */
    void fail(KafkaException cause);
}
