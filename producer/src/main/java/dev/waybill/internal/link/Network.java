package dev.waybill.internal.link;

import dev.waybill.internal.model.Endpoint;
import org.jspecify.annotations.Nullable;

/** Opens links: sockets in a real producer, a model in the simulation. */
public interface Network {
    /**
     * Starts to connect, without blocking. The engine owns all timeouts and back-off.
     *
     * @param clusterId if not null, the broker is asked to confirm this cluster id and the endpoint's node id; a
     *     mismatch closes the link with a {@link WrongBrokerException}
     */
    Link connect(Endpoint endpoint, @Nullable String clusterId, Link.Listener listener);
}
