package dev.waybill.internal.support;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Daemon threads, up to one per core, that exist only while there is work for them. */
public final class Workers implements Executor {
    /** More would compress faster than one network thread can send. */
    private static final int MOST_THREADS = 8;

    private static final long IDLE_SECONDS = 10;

    private final ThreadPoolExecutor pool;
    private final List<Thread> started = new CopyOnWriteArrayList<>();

    /** Makes workers that tell {@code onCrash} of whatever a task throws. */
    public Workers(String name, Consumer<Throwable> onCrash) {
        // At least two, so that a slow partitioner does not hold up compression.
        int threads = Math.max(2, Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors()));
        pool = new ThreadPoolExecutor(
                threads, threads, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                    Thread thread = new Thread(work, name);
                    thread.setDaemon(true);
                    thread.setUncaughtExceptionHandler((dead, cause) -> onCrash.accept(cause));
                    started.removeIf(earlier -> earlier.getState() == Thread.State.TERMINATED);
                    started.add(thread);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /** Makes each thread end as soon as it is idle. A task that comes late still runs. */
    public void retire() {
        pool.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
    }

    /** Waits for retired threads to end. */
    public void awaitEnd(long timeoutNs) throws InterruptedException {
        long fromNs = System.nanoTime();
        for (Thread thread : started) {
            if (thread != Thread.currentThread()) {
                TimeUnit.NANOSECONDS.timedJoin(thread, timeoutNs - (System.nanoTime() - fromNs));
            }
        }
    }
}
