package dev.waybill.internal.completion;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The callback thread of a real producer. It starts with the first task and sleeps between tasks. After {@link #retire}
 * it ends whenever it has nothing to do, so a task that comes late still runs and no thread is left over. Handing it a
 * task takes no lock.
 */
public final class CallbackThread extends CallbackExecutor {
    private enum State {
        ENDED,
        RUNNING,
        PARKED
    }

    private final String name;
    private final Consumer<Throwable> onCrash;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicReference<State> state = new AtomicReference<>(State.ENDED);
    private final AtomicLong tasksBegun = new AtomicLong();
    private volatile @Nullable Thread thread;
    private volatile boolean retired;

    /** The thread that is in {@link #gather}. Others may read a stale value, but never their own. */
    private @Nullable Thread gatherer;

    /** Makes a thread that tells {@code onCrash} if a task itself fails, which a callback cannot cause. */
    public CallbackThread(String name, Consumer<Throwable> onCrash) {
        this.name = name;
        this.onCrash = onCrash;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        if (gatherer != Thread.currentThread()) {
            wake();
        }
    }

    /** A reply settles many batches, and this thread would otherwise be woken, catch up and sleep again for each. */
    @Override
    public void gather(Runnable handOver) {
        gatherer = Thread.currentThread();
        try {
            handOver.run();
        } finally {
            gatherer = null;
            if (!tasks.isEmpty()) {
                wake();
            }
        }
    }

    private void wake() {
        State found = state.getAndSet(State.RUNNING);
        if (found == State.PARKED) {
            LockSupport.unpark(thread);
        } else if (found == State.ENDED) {
            start();
        }
    }

    private void start() {
        try {
            Thread started = new Thread(this::run, name);
            started.setDaemon(true);
            thread = started;
            started.start();
        } catch (OutOfMemoryError noThread) {
            state.set(State.ENDED);
            throw noThread;
        }
    }

    @Override
    public boolean isCurrent() {
        return Thread.currentThread() == thread;
    }

    @Override
    public long currentTask() {
        return state.get() == State.RUNNING ? tasksBegun.get() : IDLE;
    }

    @Override
    public StackTraceElement[] stack() {
        Thread running = thread;
        return running == null ? super.stack() : running.getStackTrace();
    }

    /** Lets the thread end once its tasks are done. */
    public void retire() {
        retired = true;
        LockSupport.unpark(thread);
    }

    /** Waits for a retired thread to end. Not for use inside a callback. */
    public void awaitEnd(long timeoutNs) throws InterruptedException {
        Thread last = thread;
        if (last != null) {
            TimeUnit.NANOSECONDS.timedJoin(last, timeoutNs);
        }
    }

    private void run() {
        for (Runnable task = next(); task != null; task = next()) {
            tasksBegun.incrementAndGet();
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
            Runnable task = tasks.poll();
            if (task != null) {
                return task;
            }
            // Whoever adds a task from here on sets the state back.
            state.set(State.PARKED);
            if (tasks.isEmpty()) {
                if (!retired) {
                    LockSupport.park(this);
                } else if (state.compareAndSet(State.PARKED, State.ENDED)) {
                    return null;
                }
            }
            state.set(State.RUNNING);
        }
    }
}
