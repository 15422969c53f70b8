package dev.waybill.sandbox.internal.proxy;

import java.io.Closeable;
import java.io.IOException;

/** Threads and sockets, as the proxy needs them. */
final class Io {
    private Io() {}

    /** A daemon, so that a sandbox that was never closed does not keep its JVM alive. */
    static void fork(String job, Runnable task) {
        Thread thread = new Thread(task, "sandbox-proxy-" + job);
        thread.setDaemon(true);
        thread.start();
    }

    static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // A socket that fails to close carries no more data, which is all that the caller wants.
        }
    }
}
