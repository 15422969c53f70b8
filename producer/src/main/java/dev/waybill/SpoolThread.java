package dev.waybill;

import dev.waybill.internal.spool.FolderCheck;
import dev.waybill.internal.spool.Spool;
import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.LocalDisk;
import dev.waybill.internal.support.Clock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread of a real spool, and the folder that it owns. */
final class SpoolThread {
    private static final Logger LOG = LoggerFactory.getLogger(SpoolThread.class);

    private final String name;
    private final Disk disk;
    private final Clock clock = Clock.system();
    private final AtomicBoolean woken = new AtomicBoolean();
    private volatile @Nullable Thread thread;

    /**
     * Takes the folder. Either {@link #start} or {@link #discard} must follow.
     *
     * @param faults lets a test put itself between the spool and its disk
     */
    SpoolThread(String name, Path folder, UnaryOperator<Disk> faults) throws IOException {
        // Before the lock, since a folder that is refused must stay untouched.
        FolderCheck.requireUsable(folder);
        this.name = name;
        this.disk = faults.apply(LocalDisk.own(folder));
    }

    Disk disk() {
        return disk;
    }

    void start(Spool spool, Consumer<Throwable> onCrash) {
        Thread started = new Thread(name) {
            @Override
            public void run() {
                drive(spool, onCrash);
            }

            /** An interrupt would close the file in use, for good. Containers send them to threads that they did not start. */
            @Override
            public void interrupt() {}
        };
        started.setDaemon(true);
        started.start();
        thread = started;
    }

    /** Gives up the folder, unless the thread was started and will do that. */
    void discard() {
        if (thread == null) {
            closeDisk();
        }
    }

    /** Any thread. Guarantees a later turn that sees all the caller did before. */
    void wakeUp() {
        if (!woken.get() && !woken.getAndSet(true)) {
            LockSupport.unpark(thread);
        }
    }

    void awaitEnd(long timeoutNs) throws InterruptedException {
        TimeUnit.NANOSECONDS.timedJoin(Objects.requireNonNull(thread), timeoutNs);
    }

    private void drive(Spool spool, Consumer<Throwable> onCrash) {
        thread = Thread.currentThread();
        try {
            while (!spool.isStopped()) {
                woken.set(false);
                long nextNs = spool.work();
                while (!woken.get() && !spool.isStopped() && clock.nanos() < nextNs) {
                    LockSupport.parkNanos(this, nextNs - clock.nanos());
                }
            }
        } catch (Throwable cause) {
            // The lock goes first, so that whoever hears of the crash can make the next producer at once.
            try {
                closeDisk();
                spool.release();
            } finally {
                onCrash.accept(cause);
            }
        }
    }

    private void closeDisk() {
        try {
            disk.close();
        } catch (IOException failure) {
            LOG.warn("Could not unlock the spool in {}", disk.location(), failure);
        }
    }
}
