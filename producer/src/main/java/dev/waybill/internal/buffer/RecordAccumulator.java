package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.memory.MemoryAccount;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.SlowPath;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import java.util.Objects;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Finds room for records in batches. A sender calls {@link #reserve}, which returns a batch that it has locked, writes
 * its record in place, and calls {@link #publish}. That is one atomic instruction for a record that fits the open batch.
 */
public final class RecordAccumulator {
    /** A batch that follows its predecessor within this time starts at that one's size, to save growing again. */
    private static final long BUSY_NS = 100 * Nanos.PER_MS;

    /** A wait for room lasts about one request, so a sender that is allowed less than this may well be refused. */
    private static final long SHORT_WAIT_NS = 1_000 * Nanos.PER_MS;

    private final Settings settings;
    private final Deadlines deadlines;
    private final MemoryBudget budget;
    private final IncompleteBatches incomplete;
    private final SendState sendState;
    private final Mailbox mailbox;
    private final ProducerListener listener;

    RecordAccumulator(
            Settings settings,
            MemoryBudget budget,
            IncompleteBatches incomplete,
            SendState sendState,
            Mailbox mailbox,
            ProducerListener listener) {
        this.settings = settings;
        this.deadlines = new Deadlines(settings.delivery().timeoutNs());
        this.budget = budget;
        this.incomplete = incomplete;
        this.sendState = sendState;
        this.mailbox = mailbox;
        this.listener = listener;
    }

    /**
     * Returns a locked batch with room for a record, or throws with nothing locked.
     *
     * @param bookkeeping the bytes that the record keeps alive beyond its own
     */
    ProducerBatch reserve(PartitionBuffer partition, int recordBytes, int bookkeeping, long entryNs, AppendMode mode) {
        ProducerBatch batch = partition.newest();
        if (batch != null && batch.lock()) {
            if (batch.claim(recordBytes, bookkeeping, entryNs)) {
                return batch;
            }
            batch.unlock();
        }
        Reservation reservation = new Reservation(partition, recordBytes, bookkeeping, entryNs, mode);
        SlowPath.run(Reservation::make, reservation);
        return Objects.requireNonNull(reservation.batch);
    }

    /** Ends the append that {@link #reserve} began. */
    void publish(ProducerBatch batch, int recordBytes) {
        // A batch that could not take another such record is full, and need not wait for one to find that out.
        boolean full = batch.isFullFor(recordBytes);
        if (full || batch.afterAppend != null) {
            SlowPath.run(full ? this::publishFull : RecordAccumulator::publishOpen, batch);
        } else {
            batch.unlock();
        }
    }

    private static void publishOpen(ProducerBatch batch) {
        Runnable after = Objects.requireNonNull(batch.afterAppend);
        batch.afterAppend = null;
        batch.unlock();
        after.run();
    }

    private void publishFull(ProducerBatch batch) {
        Runnable after = batch.afterAppend;
        batch.afterAppend = null;
        batch.unlockAndSeal();
        mailbox.batchFilled(batch.partitionBuffer());
        mailbox.wakeEngine();
        if (after != null) {
            after.run();
        }
    }

    /** Takes memory for a record, and returns how much. It waits until the record's time is up if it may. */
    long acquire(MemoryAccount account, Object destination, long bytes, long entryNs, AppendMode mode) {
        if (mode == AppendMode.ROUTED_LATE) {
            budget.acquireAnyway(account, bytes);
            return bytes;
        }
        // A callback never waits, since the memory may be held by the callbacks behind it.
        boolean mayWait = mode.blocks && !incomplete.callbacks().isCurrent();
        long waitNs = mayWait ? settings.delivery().sendWaitNs() : 0;
        if (waitNs < SHORT_WAIT_NS) {
            budget.noteSenderThatCannotWait();
        }
        if (budget.tryAcquire(account, bytes)) {
            return bytes;
        }
        long granted = waitNs == 0 ? 0 : await(account, bytes, entryNs + waitNs);
        if (granted == 0) {
            sendState.checkAgain();
            throw exhausted(account, destination, bytes, waitNs);
        }
        return granted;
    }

    private long await(MemoryAccount account, long bytes, long deadlineNs) {
        Clock clock = incomplete.clock();
        long fromNs = clock.nanos();
        try {
            long granted = budget.acquire(account, bytes, deadlineNs);
            // A new record that passed the queue would leave those in it too old to follow it into its batch.
            if (granted > 0 && clock.nanos() - fromNs < deadlines.stepNs() / 2) {
                budget.grantPasses();
            }
            return granted;
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        } finally {
            listener.waited(ProducerListener.Wait.BUFFER, clock.nanos() - fromNs);
        }
    }

    private BufferExhaustedException exhausted(MemoryAccount account, Object destination, long bytes, long waitedNs) {
        listener.bufferExhausted();
        String why =
                account.isStalled() ? destination + " is stalled, see health()" : "records or callbacks are behind";
        return Failure.noRoom(() -> budget.whenRoom(account, bytes))
                .attachTo(new BufferExhaustedException("No room for a record for " + destination + " within "
                        + Nanos.toMs(waitedNs) + " ms: " + budget.usedBytes() + " of " + budget.totalBytes()
                        + " bytes are in use and " + why + ". Send more slowly, or raise buffer.memory."));
    }

    /** One sender's way to room for a record that the open batch could not take as it was. */
    private final class Reservation {
        private final PartitionBuffer partition;
        private final int recordBytes;
        private final int bookkeeping;
        private final long entryNs;
        private final AppendMode mode;

        /** Taken from the budget and not yet given to a batch. */
        private long heldBytes;

        private boolean opened;
        private boolean sealedAnother;
        private @Nullable ProducerBatch batch;

        Reservation(PartitionBuffer partition, int recordBytes, int bookkeeping, long entryNs, AppendMode mode) {
            this.partition = partition;
            this.recordBytes = recordBytes;
            this.bookkeeping = bookkeeping;
            this.entryNs = entryNs;
            this.mode = mode;
        }

        /** Takes what a batch of this record alone needs, after which nothing can lack. More is used if it is there. */
        void make() {
            int exact = RecordBatchBuilder.HEADER_BYTES + recordBytes;
            // What is taken whatever is free is not rounded up, or it could take several times its unrouted size.
            int smallest = mode == AppendMode.ROUTED_LATE ? exact : budget.capacityFor(exact);
            heldBytes = acquire(partition.account(), partition.partition(), charge(smallest), entryNs, mode);
            try {
                while (batch == null) {
                    ProducerBatch newest = partition.newest();
                    batch = newest != null && newest.lock() && extendOrSeal(newest) ? newest : open(newest, smallest);
                }
                batch.afterAppend = this::finish;
            } catch (RuntimeException | Error failure) {
                finish();
                throw failure;
            }
        }

        /** Waking other threads can cost this one its core, so that waits until the batch is unlocked. */
        private void finish() {
            if (sealedAnother || (opened && !partition.isLeaderLingering())) {
                mailbox.wakeEngine();
            }
            budget.release(partition.account(), heldBytes);
        }

        private boolean extendOrSeal(ProducerBatch open) {
            boolean extended = false;
            try {
                extended = open.window().takes(entryNs) && extend(open);
                return extended;
            } finally {
                if (!extended) {
                    open.unlockAndSeal();
                    mailbox.batchFilled(partition);
                    sealedAnother = true;
                }
            }
        }

        private boolean extend(ProducerBatch open) {
            int limit = partition.batchLimit();
            int size = open.builder().size();
            if (recordBytes > limit - size) {
                return false;
            }
            int capacity = open.builder().capacity();
            int needed = size + recordBytes;
            int grown = needed <= capacity
                    ? capacity
                    : budget.capacityFor(Math.max(needed, Math.min(limit, capacity + capacity / 2)));
            int credit = bookkeeping <= open.bookkeepingCredit() ? 0 : Math.max(2 * bookkeeping, grown / 8);
            long cost = (long) grown - capacity + credit;
            if (!holds(cost)) {
                return false;
            }
            open.extend(grown, credit, usable(needed, grown, limit), limit);
            heldBytes -= cost;
            return open.claim(recordBytes, bookkeeping, entryNs);
        }

        /** Returns null if another sender opened a batch first. */
        private @Nullable ProducerBatch open(@Nullable ProducerBatch previous, int smallest) {
            Deadlines.Window window = deadlines.open(entryNs, previous == null ? null : previous.window());
            int limit = partition.batchLimit();
            int expected = budget.capacityFor(Math.min(limit, expectedBytes(previous)));
            int capacity = expected > smallest && holds(charge(expected)) ? expected : smallest;
            if (partition.newest() != previous) {
                return null;
            }
            ProducerBatch next =
                    new ProducerBatch(partition, previous, capacity, entryNs, window, budget, incomplete, mailbox);
            if (!sendState.admit(mode, () -> partition.replaceNewest(previous, next))) {
                budget.pool().give(next.builder().detach());
                return null;
            }
            heldBytes -= charge(capacity);
            opened = true;
            next.extend(
                    capacity,
                    bookkeeping,
                    usable(RecordBatchBuilder.HEADER_BYTES + recordBytes, capacity, limit),
                    limit);
            boolean unused = next.claim(recordBytes, bookkeeping, entryNs);
            incomplete.add(next.batchResult());
            mailbox.batchOpened(next);
            return next;
        }

        private int expectedBytes(@Nullable ProducerBatch previous) {
            return previous == null || entryNs - previous.openedNs() >= BUSY_NS
                    ? 0
                    : previous.builder().plainSize();
        }

        /** While others wait for memory, a sender may fill only its turn's share of a batch. */
        private int usable(int needed, int capacity, int limit) {
            long share = budget.waitingThreads() == 0 ? capacity : needed + budget.turnBytes();
            return (int) Math.max(needed, Math.min(share, Math.min(capacity, limit)));
        }

        private boolean holds(long bytes) {
            if (bytes > heldBytes && budget.tryAcquireExtra(partition.account(), bytes - heldBytes)) {
                heldBytes = bytes;
            }
            return bytes <= heldBytes;
        }

        private long charge(int capacity) {
            return (long) capacity + ProducerBatch.OWN_BYTES + bookkeeping;
        }
    }
}
