package dev.waybill.internal.buffer;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The commands that other threads have for the engine, in the order of their arrival. Thread-safe and lock-free. */
public final class Mailbox {
    /** The engine's side. */
    public interface Reader {
        /** A batch has been opened. Its predecessor in the partition may be announced after it. */
        void batchOpened(ProducerBatch batch);

        /** A sender has sealed this partition's batch, which is now worth sending at once. */
        void batchFilled(PartitionBuffer partition);

        /** A caller needs this topic's metadata, with this partition or {@link Routing#ANY_PARTITION}. */
        void topicWanted(Topic topic, int partition, long sinceNs);
    }

    private final Queue<Consumer<Reader>> commands = new ConcurrentLinkedQueue<>();
    private final AtomicInteger flushes = new AtomicInteger();
    private final AtomicBoolean hurried = new AtomicBoolean();
    private final Runnable wakeUp;

    /** Makes a mailbox. After each run of {@code wakeUp} the engine must be given a turn. */
    public Mailbox(Runnable wakeUp) {
        this.wakeUp = wakeUp;
    }

    /** Runs a task on the network thread. */
    public void post(Runnable task) {
        postForNextTurn(task);
        wakeEngine();
    }

    /** As {@link #post}, for a task that can wait until something else wakes the engine. */
    public void postForNextTurn(Runnable task) {
        commands.add(reader -> task.run());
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

    /** Asks the engine to stop lingering once, because a thread is blocked on an open batch. */
    void hurry() {
        hurried.set(true);
        wakeEngine();
    }

    void batchOpened(ProducerBatch batch) {
        commands.add(reader -> reader.batchOpened(batch));
    }

    void batchFilled(PartitionBuffer partition) {
        commands.add(reader -> reader.batchFilled(partition));
    }

    void topicWanted(Topic topic, int partition, long sinceNs) {
        commands.add(reader -> reader.topicWanted(topic, partition, sinceNs));
        wakeEngine();
    }

    /** Hands the engine what had arrived before this call. Senders may write faster than it reads, for ever. */
    public void deliver(Reader reader) {
        // A command may itself call this method, which then uses up the outer call's share too.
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
}
