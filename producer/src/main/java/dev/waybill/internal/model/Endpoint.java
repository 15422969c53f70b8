package dev.waybill.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * Where a broker listens, as advertised or as given in {@code bootstrap.servers}. The host is not resolved.
 *
 * @param nodeId the broker's id, or a negative number for a bootstrap address
 */
public record Endpoint(
        int nodeId, String host, int port, @Nullable String rack) {
    public boolean isBootstrap() {
        return nodeId < 0;
    }

    /** Host and port as a user would write them. */
    public String address() {
        return (host.indexOf(':') >= 0 ? "[" + host + "]" : host) + ":" + port;
    }

    @Override
    public String toString() {
        return isBootstrap() ? address() : "broker " + nodeId + " at " + address();
    }
}
