package dev.waybill.internal.buffer;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * The one way from other threads to the engine. Waking the network thread costs a system call, so while the engine is
 * about to look anyway it mutes the mailbox, and newly opened batches arrive in silence.
 */
public final class Mailbox {
    /** The engine's side. */
    public interface Reader {
        /** A batch has its first record. Batches of one partition arrive in their order. */
        void batchOpened(ProducerBatch batch);

        /** A sender has sealed this partition buffer's batch, which is now worth sending at once. */
        void batchFilled(PartitionBuffer partitionBuffer);

        /** A topic needs metadata, or has a new unrouted record. */
        void topicWanted(Topic topic);
    }

    private final Queue<Consumer<Reader>> commands = new ConcurrentLinkedQueue<>();
    private final AtomicInteger flushes = new AtomicInteger();
    private final AtomicBoolean hurried = new AtomicBoolean();
    private final Runnable wakeUp;
    private volatile boolean muted;

    /** Makes a mailbox. After each run of {@code wakeUp} the engine must be given a turn. */
    public Mailbox(Runnable wakeUp) {
        this.wakeUp = wakeUp;
    }

    /** Runs a task on the network thread. */
    public void post(Runnable task) {
        commands.add(reader -> task.run());
        wakeEngine();
    }

    /** Stops all lingering until the matching {@link #endFlush}. */
    public void beginFlush() {
        flushes.incrementAndGet();
        wakeEngine();
    }

    public void endFlush() {
        flushes.decrementAndGet();
    }

    /** Gives the engine a turn. */
    public void wakeEngine() {
        wakeUp.run();
    }

    void wakeEngineUnlessMuted() {
        if (!muted) {
            wakeEngine();
        }
    }

    /** Asks the engine to stop lingering once, because a thread is blocked on an open batch. */
    void hurry() {
        hurried.set(true);
        wakeEngine();
    }

    void opened(ProducerBatch batch) {
        commands.add(reader -> reader.batchOpened(batch));
    }

    void filled(PartitionBuffer partitionBuffer) {
        commands.add(reader -> reader.batchFilled(partitionBuffer));
    }

    void wanted(Topic topic) {
        commands.add(reader -> reader.topicWanted(topic));
        wakeEngine();
    }

    /** Hands the engine what had arrived before this call. Senders may write faster than it reads, for ever. */
    public void deliver(Reader reader) {
        // A letter may itself call this method, which then uses up the outer call's share too.
        for (int left = commands.size(); left > 0 && !commands.isEmpty(); left--) {
            commands.remove().accept(reader);
        }
    }

    public boolean isEmpty() {
        return commands.isEmpty();
    }

    public boolean isFlushing() {
        return flushes.get() > 0;
    }

    /** Whether anyone has asked to hurry since the last call. */
    public boolean takeHurry() {
        return hurried.get() && hurried.getAndSet(false);
    }

    /** After unmuting, the engine must look at {@link #isEmpty} once more before it sleeps. */
    public void setMuted(boolean muted) {
        this.muted = muted;
    }
}
