package dev.waybill.internal.net.channel;

import dev.waybill.internal.model.Endpoint;
import java.util.function.UnaryOperator;

/** What a producer puts on top of each of its sockets: TLS, or nothing. */
public interface Layer {
    /** Leaves sockets as they are. */
    Layer NONE = endpoint -> socket -> socket;

    /** Makes ready for one connection. It may read files and run user code, so it is called off the network thread. */
    UnaryOperator<Transport> prepare(Endpoint endpoint);

    default void close() {}
}
