package dev.waybill.internal.completion;

import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The callback thread of a real producer. It starts with the first task and sleeps between tasks. After {@link #retire}
 * it ends whenever it has nothing to do, so a task that comes late still runs and no thread is left over.
 */
public final class CallbackThread extends CallbackExecutor {
    private final String name;
    private final Consumer<Throwable> onCrash;
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private volatile @Nullable Thread thread;
    private @Nullable Thread lastStarted;
    private boolean asleep;
    private boolean retired;

    /** Makes a thread that tells {@code onCrash} if a task itself fails, which a callback cannot cause. */
    public CallbackThread(String name, Consumer<Throwable> onCrash) {
        this.name = name;
        this.onCrash = onCrash;
    }

    @Override
    public synchronized void execute(Runnable task) {
        tasks.addLast(task);
        if (thread == null) {
            Thread started = new Thread(this::run, name);
            started.setDaemon(true);
            started.start();
            thread = started;
            lastStarted = started;
        } else if (asleep) {
            asleep = false;
            LockSupport.unpark(thread);
        }
    }

    @Override
    public boolean isCurrent() {
        return Thread.currentThread() == thread;
    }

    /** Lets the thread end once its tasks are done. */
    public synchronized void retire() {
        retired = true;
        LockSupport.unpark(thread);
    }

    /** Waits for a retired thread to end. Not for use inside a callback. */
    public void awaitEnd(long timeoutNs) throws InterruptedException {
        Thread last;
        synchronized (this) {
            last = lastStarted;
        }
        if (last != null) {
            TimeUnit.NANOSECONDS.timedJoin(last, timeoutNs);
        }
    }

    private void run() {
        for (Runnable task = next(); task != null; task = next()) {
            try {
                task.run();
            } catch (Throwable crash) {
                onCrash.accept(crash);
            }
        }
    }

    private @Nullable Runnable next() {
        while (true) {
            // A callback may have left the flag set, which would spoil both our sleep and the next callback.
            Thread.interrupted();
            synchronized (this) {
                Runnable task = tasks.pollFirst();
                asleep = task == null;
                if (task != null) {
                    return task;
                }
                if (retired) {
                    thread = null;
                    return null;
                }
            }
            LockSupport.park(this);
        }
    }
}
