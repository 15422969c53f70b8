package dev.waybill.acceptance.support;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * How long the machine has kept a sleeping thread from waking. That thread is in a small process of its own, which no
 * collection, safepoint or lock in the tests' JVM can stop, and which ends when that JVM does.
 */
final class SchedulingDelay {
    static final long TICK_NS = TimeUnit.MILLISECONDS.toNanos(5);

    private static final long ORDINARY_OVERSLEEP_NS = TimeUnit.MILLISECONDS.toNanos(1);

    private static Process watcher;

    private SchedulingDelay() {}

    /** The sum of all delays since the first call. */
    static synchronized long totalNs() {
        try {
            if (watcher == null) {
                watcher = startWatcher();
            }
            watcher.getOutputStream().write(0);
            watcher.getOutputStream().flush();
            return new DataInputStream(watcher.getInputStream()).readLong();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Process startWatcher() throws IOException, URISyntaxException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Class<?> main = SchedulingDelay.class;
        Path classes =
                Path.of(main.getProtectionDomain().getCodeSource().getLocation().toURI());
        return new ProcessBuilder(
                        java, "-Xint", "-Xmx8m", "-XX:+UseSerialGC", "-cp", classes.toString(), main.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** The watcher: answers each byte on its input with the total. */
    public static void main(String[] args) throws IOException {
        AtomicLong totalNs = new AtomicLong();
        Thread sleeper = new Thread(() -> addOversleep(totalNs));
        sleeper.setDaemon(true);
        sleeper.start();
        DataOutputStream out = new DataOutputStream(System.out);
        while (System.in.read() >= 0) {
            out.writeLong(totalNs.get());
            out.flush();
        }
    }

    private static void addOversleep(AtomicLong totalNs) {
        long last = System.nanoTime();
        while (true) {
            LockSupport.parkNanos(TICK_NS);
            long now = System.nanoTime();
            long oversleptNs = now - last - TICK_NS;
            totalNs.addAndGet(oversleptNs > ORDINARY_OVERSLEEP_NS ? oversleptNs : 0);
            last = now;
        }
    }
}
