package dev.waybill.internal.net;

import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Runs what may block (name lookup, certificate checks, login handlers) off the network thread, and brings the results
 * back to it. A connection needs only a handful of tasks, so each gets a thread of its own: a slow one holds up no
 * other, and no thread is left idle.
 */
final class BlockingTasks {
    /** A name lookup ignores interrupts, and must not keep the producer from closing on time. */
    private static final long CLOSE_WAIT_NS = TimeUnit.MILLISECONDS.toNanos(50);

    private final String threadName;
    private final Runnable wakeUp;
    private final Set<Thread> running = ConcurrentHashMap.newKeySet();
    private final Queue<Runnable> results = new ConcurrentLinkedQueue<>();

    BlockingTasks(String threadName, Runnable wakeUp) {
        this.threadName = threadName;
        this.wakeUp = wakeUp;
    }

    /** Starts {@code work}. One of the two continuations follows, on the network thread. */
    <T> void start(Supplier<T> work, Consumer<T> then, Consumer<Throwable> otherwise) {
        running.removeIf(thread -> !thread.isAlive());
        running.add(startThread(() -> post(attempt(work, then, otherwise))));
    }

    /** Starts work that has no result for the network thread, and that {@link #close} leaves alone. */
    Thread startThread(Runnable work) {
        Thread thread = new Thread(work, threadName);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static <T> Runnable attempt(Supplier<T> work, Consumer<T> then, Consumer<Throwable> otherwise) {
        try {
            T result = work.get();
            return () -> then.accept(result);
        } catch (Throwable e) {
            return () -> otherwise.accept(e);
        }
    }

    /** Has the network thread run {@code task} in its next pass. Called from any thread. */
    void post(Runnable task) {
        results.add(task);
        wakeUp.run();
    }

    void deliverResults() {
        for (Runnable result = results.poll(); result != null; result = results.poll()) {
            result.run();
        }
    }

    void close() {
        running.forEach(Thread::interrupt);
        long deadlineNs = System.nanoTime() + CLOSE_WAIT_NS;
        try {
            for (Thread thread : running) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNs - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        results.clear();
    }
}
