package dev.waybill.sandbox.internal;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The one interface that the sandbox listens on, and its ports. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    // Below the range that systems give to outgoing connections, one of which could take a stopped broker's port.
    private static final int LOWEST = 10_000;
    private static final int HIGHEST = 32_000;
    private static final int ATTEMPTS = 1_000;

    /** A port is free until its node binds it, so sandboxes that start together must not be offered the same one. */
    private static final Set<Integer> promised = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    @SuppressWarnings("AddressSelection") // A literal has one address, and it must be the one that nodes advertise.
    public static InetSocketAddress address(int port) {
        return new InetSocketAddress(HOST, port);
    }

    /** Finds a port that nothing listens on and that no other sandbox of this JVM was given. */
    public static int claimFreePort() {
        for (int i = 0; i < ATTEMPTS; i++) {
            int port = ThreadLocalRandom.current().nextInt(LOWEST, HIGHEST);
            if (isFree(port) && promised.add(port)) {
                return port;
            }
        }
        throw new IllegalStateException("Found no free port on " + HOST + " from " + LOWEST + " to " + HIGHEST);
    }

    /** Takes the port that the user chose. */
    public static int claim(int port) {
        if (!isFree(port)) {
            throw new IllegalStateException(
                    "Port " + port + " of " + HOST + " is in use or not allowed: choose another");
        }
        promised.add(port);
        return port;
    }

    public static void giveBack(int port) {
        promised.remove(port);
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(address(port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
