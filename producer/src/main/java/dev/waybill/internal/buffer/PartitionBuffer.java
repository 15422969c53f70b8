package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.SlowPath;
import dev.waybill.internal.support.SpinLock;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * The senders' end of one partition. A sender calls {@link #reserve}, which returns a batch with room and the partition
 * buffer locked, writes its record in place, and calls {@link #publish}. This lock is the only one that a record takes.
 */
public final class PartitionBuffer {
    /** A batch that follows its predecessor within this time starts at that one's size, to save growing again. */
    private static final long BUSY_NS = 100 * Nanos.PER_MS;

    private static final long GROWTH_WAIT_NS = 50 * Nanos.PER_MS;

    private enum News {
        NONE,
        OPENED,
        FILLED
    }

    private final TopicPartition partition;
    private final Topic topic;
    private final RecordAccumulator accumulator;
    private final SpinLock lock = new SpinLock();
    final MemoryAccount account = new MemoryAccount();

    // Guarded by the lock. The first two are also read without it, as hints.
    private @Nullable ProducerBatch open;
    private long appendedBytes;
    private int lastBatchBytes;
    private long lastStartNs;
    private boolean overdue;
    private News news = News.NONE;

    private volatile @Nullable KafkaException stopCause;

    // Written by the engine, for the sticky partitioner.
    private volatile int backlog;
    private volatile long stalledSinceNs = Nanos.NEVER;

    PartitionBuffer(Topic topic, int index, RecordAccumulator accumulator) {
        this.partition = new TopicPartition(topic.name(), index);
        this.topic = topic;
        this.accumulator = accumulator;
    }

    public TopicPartition partition() {
        return partition;
    }

    public Topic topic() {
        return topic;
    }

    /**
     * Makes room for a record and returns with the partition buffer locked, or throws with it unlocked.
     *
     * @param bookkeeping the bytes that the record keeps alive beyond its own
     * @param blocking whether it may wait for memory
     */
    public ProducerBatch reserve(int recordBytes, int bookkeeping, long entryNs, boolean blocking) {
        lock.lock();
        ProducerBatch batch = open;
        if (batch != null && takes(batch, recordBytes, entryNs) && batch.claim(recordBytes, bookkeeping)) {
            return batch;
        }
        lock.unlock();
        SlowPath.run(
                partitionBuffer -> partitionBuffer.lockWithRoom(recordBytes, bookkeeping, entryNs, blocking), this);
        return Objects.requireNonNull(open);
    }

    /**
     * As {@link #reserve}, for a unrouted record, which passed the send state and was given memory when it was parked.
     */
    ProducerBatch reserveAccepted(int recordBytes, int bookkeeping, long entryNs) {
        boolean unused = tryLockWithRoom(recordBytes, bookkeeping, entryNs, true);
        return Objects.requireNonNull(open);
    }

    /** Ends the append that {@link #reserve} began. */
    public void publish(ProducerBatch batch, int recordBytes) {
        appendedBytes += recordBytes;
        try {
            // A batch that could not take another such record is full, and need not wait for one to find that out.
            if (overdue || !fitsLimit(batch, recordBytes)) {
                SlowPath.run(PartitionBuffer::sealAsFull, this);
            }
        } finally {
            unlockAndTell();
        }
    }

    private boolean takes(ProducerBatch batch, int recordBytes, long entryNs) {
        return batch.isContemporary(entryNs) && fitsLimit(batch, recordBytes);
    }

    private boolean fitsLimit(ProducerBatch batch, int recordBytes) {
        return recordBytes <= topic.batchLimit() - batch.builder().size();
    }

    private void lockWithRoom(int recordBytes, int bookkeeping, long entryNs, boolean blocking) {
        // A callback never waits, since the memory may be held by the callbacks behind it.
        boolean mayWait = blocking && !accumulator.incomplete().callbacks().isCurrent();
        long waitNs = mayWait ? accumulator.settings().delivery().sendWaitNs() : 0;
        // An explicit linger ends as soon as anyone waits for room, so then the batch would not stay to grow.
        boolean lingersByLoad = accumulator.settings().batching().lingerNs() == Settings.AUTOMATIC;
        boolean patient = waitNs > 0 && lingersByLoad && !accumulator.budget().isPlentiful(topic.batchLimit());
        if (patient
                ? tryLockPatiently(recordBytes, bookkeeping, entryNs, entryNs + Math.min(GROWTH_WAIT_NS, waitNs))
                : tryLockWithRoom(recordBytes, bookkeeping, entryNs, false)) {
            return;
        }
        long needed = batchCharge(smallestCapacity(recordBytes), bookkeeping);
        if (waitNs > 0) {
            try (MemoryBudget.Waiter waiter = accumulator.budget().joinQueue(account, needed)) {
                while (await(waiter, this::isShut, entryNs + waitNs)) {
                    if (tryLockWithRoom(recordBytes, bookkeeping, entryNs, false)) {
                        return;
                    }
                }
            }
        }
        throw accumulator.exhausted(partition.toString(), account, needed, waitNs);
    }

    /**
     * Waits a little if the record's batch cannot reach its size until earlier ones have gone. Cutting it short instead
     * would make batches smallest just when the buffer is full, which is when the broker can least afford them.
     */
    private boolean tryLockPatiently(int recordBytes, int bookkeeping, long entryNs, long deadlineNs) {
        lock.lock();
        ProducerBatch batch = open;
        ProducerBatch growing = batch != null && takes(batch, recordBytes, entryNs) ? batch : null;
        long wanted = growing != null
                ? growing.growthFor(recordBytes, bookkeeping, topic.batchLimit())
                : roomForGuess(recordBytes, bookkeeping, entryNs);
        // What the partition buffer must still hold after giving that much back: its open batch, or work for its
        // broker.
        long kept = growing != null ? growing.heldBytes() : wanted / 2;
        lock.unlock();
        MemoryBudget budget = accumulator.budget();
        BooleanSupplier pointless = () -> open != batch || isShut() || !budget.isComing(account, wanted, kept);
        if (wanted == 0 || pointless.getAsBoolean()) {
            return tryLockWithRoom(recordBytes, bookkeeping, entryNs, false);
        }
        try (MemoryBudget.Waiter waiter = budget.joinQueue(account, wanted)) {
            boolean unused = await(waiter, pointless, deadlineNs);
            // While still in line, or the room would go to the next thread.
            return tryLockWithRoom(recordBytes, bookkeeping, entryNs, false);
        }
    }

    /** The room that a new batch needs to start at its predecessor's size, or 0 if it would start small anyway. */
    private long roomForGuess(int recordBytes, int bookkeeping, long entryNs) {
        int expected = expectedCapacity(entryNs);
        return expected > smallestCapacity(recordBytes)
                ? MemoryBudget.GUESS_MARGIN * batchCharge(expected, bookkeeping)
                : 0;
    }

    private boolean await(MemoryBudget.Waiter waiter, BooleanSupplier abandoned, long deadlineNs) {
        long fromNs = accumulator.clock().nanos();
        try {
            return waiter.await(abandoned, accumulator.clock(), deadlineNs);
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        } finally {
            accumulator
                    .listener()
                    .waited(ProducerListener.Wait.BUFFER, accumulator.clock().nanos() - fromNs);
        }
    }

    private boolean tryLockWithRoom(int recordBytes, int bookkeeping, long entryNs, boolean accepted) {
        boolean made = false;
        lock.lock();
        try {
            made = makeRoom(recordBytes, bookkeeping, entryNs, accepted);
            return made;
        } finally {
            if (!made) {
                unlockAndTell();
            }
        }
    }

    private boolean makeRoom(int recordBytes, int bookkeeping, long entryNs, boolean accepted) {
        KafkaException stopped = stopCause;
        if (stopped != null) {
            throw Exceptions.copyOf(stopped);
        }
        ProducerBatch batch = open;
        if (batch != null) {
            if (takes(batch, recordBytes, entryNs)
                    && batch.growAndClaim(recordBytes, bookkeeping, topic.batchLimit(), accepted)) {
                return true;
            }
            sealAsFull();
        }
        synchronized (accumulator.sendState()) {
            if (accepted) {
                accumulator.sendState().checkEngineRuns();
            } else {
                accumulator.sendState().checkAgain();
            }
            return openBatch(recordBytes, bookkeeping, entryNs, accepted);
        }
    }

    private boolean openBatch(int recordBytes, int bookkeeping, long entryNs, boolean accepted) {
        MemoryBudget budget = accumulator.budget();
        int smallest = budget.capacityFor(RecordBatchBuilder.HEADER_BYTES + recordBytes, accepted);
        int expected = expectedCapacity(entryNs);
        int capacity = smallest;
        if (accepted) {
            budget.takeAnyway(account, batchCharge(smallest, bookkeeping));
        } else if (expected > smallest && budget.tryTakeOnGuess(account, batchCharge(expected, bookkeeping))) {
            capacity = expected;
        } else if (!budget.tryTake(account, batchCharge(smallest, bookkeeping))) {
            return false;
        }
        start(capacity, bookkeeping, entryNs);
        return true;
    }

    private int smallestCapacity(int recordBytes) {
        return accumulator.budget().capacityFor(RecordBatchBuilder.HEADER_BYTES + recordBytes);
    }

    private int expectedCapacity(long entryNs) {
        return entryNs - lastStartNs < BUSY_NS ? accumulator.budget().capacityFor(lastBatchBytes) : 0;
    }

    private void start(int capacity, int bookkeeping, long entryNs) {
        long latestNs = accumulator.deadlines().latestStartNs(entryNs);
        long startNs = Math.min(Math.max(entryNs, lastStartNs), latestNs);
        ProducerBatch batch = new ProducerBatch(this, accumulator, capacity, bookkeeping, entryNs, startNs);
        accumulator.incomplete().open(batch.batchResult());
        accumulator.mailbox().opened(batch);
        open = batch;
        news = news == News.NONE ? News.OPENED : news;
        // A record that was held up for long must expire before earlier batches do. It goes alone, so that no record
        // is reported ahead of one that its own thread sent before it.
        overdue = startNs < lastStartNs;
        lastStartNs = Math.max(lastStartNs, startNs);
    }

    private static long batchCharge(int capacity, int bookkeeping) {
        return (long) capacity + ProducerBatch.OWN_BYTES + bookkeeping;
    }

    private void sealAsFull() {
        if (open != null) {
            close(open);
            accumulator.mailbox().filled(this);
            news = News.FILLED;
        }
    }

    private void close(ProducerBatch batch) {
        lastBatchBytes = Math.min(batch.builder().size(), topic.batchLimit());
        open = null;
        batch.markSealed();
    }

    /** Wakes the engine only after unlocking, since its first act may be to take this lock. */
    private void unlockAndTell() {
        News toTell = news;
        if (toTell == News.NONE) {
            lock.unlock();
            return;
        }
        news = News.NONE;
        lock.unlock();
        SlowPath.run(
                toTell == News.FILLED ? Mailbox::wakeEngine : Mailbox::wakeEngineUnlessMuted, accumulator.mailbox());
    }

    void seal(ProducerBatch batch) {
        lock.lock();
        if (open == batch) {
            close(batch);
        }
        lock.unlock();
    }

    void sendOff(ProducerBatch batch) {
        lock.lock();
        try {
            if (open == batch) {
                sealAsFull();
            }
        } finally {
            unlockAndTell();
        }
    }

    /** Refuses every later record, so that none is written after a gap. */
    public void stop(KafkaException cause) {
        lock.lock();
        try {
            if (stopCause == null) {
                stopCause = cause;
            }
            sealAsFull();
        } finally {
            unlockAndTell();
        }
        accumulator.budget().disturbWaiters();
    }

    private boolean isShut() {
        return stopCause != null || accumulator.sendState().isShut();
    }

    /** Tells the partition buffer how many of its batches await a verdict. */
    public void setBacklog(int batches) {
        backlog = batches;
    }

    /** Tells the partition buffer since when its batches have not moved. */
    public void setStalledSince(long sinceNs) {
        stalledSinceNs = sinceNs;
        accumulator.budget().setStalled(account, true);
    }

    /** Ends a stall. */
    public void setMoving() {
        stalledSinceNs = Nanos.NEVER;
        accumulator.budget().setStalled(account, false);
    }

    int backlog() {
        return backlog;
    }

    long stalledSinceNs() {
        return stalledSinceNs;
    }

    long appendedBytes() {
        return appendedBytes;
    }

    boolean hasOpenBatch() {
        return open != null;
    }
}
