package dev.waybill.agent.linked;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Writes the log lines of Waybill's own threads. An appender may wait for a record's acknowledgement, or for a lock
 * whose holder does, and the thread that has to bring that acknowledgement must not be the one that waits.
 */
final class LogThread extends Thread {
    /** Time for an ordinary appender to finish, so that a line is not lost when the JVM exits just after it. */
    private static final long WAIT_MS = 20;

    /** Lines beyond this are dropped while an appender is stuck. */
    private static final int MOST_WAITING = 10_000;

    private static final AtomicInteger UNWRITTEN = new AtomicInteger();

    /** The thread ends when idle, so it keeps no class loader alive. */
    private static final ThreadPoolExecutor WRITER =
            new ThreadPoolExecutor(0, 1, 200, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(), LogThread::new);

    private LogThread(Runnable work) {
        super(work, "waybill-log");
        setDaemon(true);
    }

    static void write(Runnable line) {
        Thread current = currentThread();
        if (current instanceof LogThread) {
            return; // The appender is sending one of Waybill's lines, and a line about that would never end.
        }
        if (!current.getName().startsWith("waybill-")) {
            line.run();
        } else if (UNWRITTEN.get() < MOST_WAITING) {
            handOver(line);
        }
    }

    private static void handOver(Runnable line) {
        boolean behind = UNWRITTEN.getAndIncrement() > 0;
        var written = new CountDownLatch(1);
        Runnable task = () -> {
            try {
                line.run();
            } finally {
                UNWRITTEN.decrementAndGet();
                written.countDown();
            }
        };
        try {
            WRITER.execute(task);
            boolean unused = behind || written.await(WAIT_MS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            currentThread().interrupt();
        } catch (OutOfMemoryError noThread) {
            // As at a container's limit on threads. The line stays queued, and the next one tries again.
        }
    }
}
