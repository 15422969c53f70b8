package dev.waybill.sandbox.internal.node;

import java.util.LinkedHashMap;
import java.util.Map;

/** A node's ports, by listener: those it binds, and those it tells clients, which differ behind the proxy. */
record Ports(Map<String, Integer> bound, Map<String, Integer> advertised) {
    static final Ports NONE = new Ports(Map.of(), Map.of());

    Ports with(String listener, int port) {
        return with(listener, port, port);
    }

    Ports with(String listener, int boundPort, int advertisedPort) {
        return new Ports(plus(bound, listener, boundPort), plus(advertised, listener, advertisedPort));
    }

    boolean has(String listener) {
        return bound.containsKey(listener);
    }

    int bound(String listener) {
        return find(bound, listener);
    }

    int advertised(String listener) {
        return find(advertised, listener);
    }

    private static int find(Map<String, Integer> ports, String listener) {
        Integer port = ports.get(listener);
        if (port == null) {
            throw new IllegalArgumentException("There is no listener " + listener + ", only " + ports.keySet());
        }
        return port;
    }

    private static Map<String, Integer> plus(Map<String, Integer> ports, String listener, int port) {
        Map<String, Integer> more = new LinkedHashMap<>(ports);
        more.put(listener, port);
        return more;
    }
}
