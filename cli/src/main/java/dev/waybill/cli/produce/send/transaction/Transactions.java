package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.client.FailedCommit;
import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.report.Cause;
import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.cli.produce.send.Writers;
import dev.waybill.cli.shell.Text;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import dev.waybill.delivery.TopicWriter;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/**
 * One transaction after another, on a producer that has been initialised. A record that was itself refused is counted
 * here, since no retry can help it; the fate of the others is the transaction's, and the caller counts them.
 */
final class Transactions {
    private static final String COORDINATOR = "the transaction coordinator";

    private final Connection connection;
    private final OutcomeCounter outcomes;
    private final Writers writers;
    private final Collection<RefusedRecord> refused = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private boolean open;
    private boolean usable = true;

    /**
     * A transaction that did not commit, or may not have.
     *
     * @param outcome UNKNOWN only if a commit was asked for and not answered
     */
    record Failure(Outcome outcome, Exception error) {
        Cause cause() {
            String words;
            if (outcome == Outcome.UNKNOWN) {
                words = "the commit was not answered, so either all of its records are written or none is: "
                        + Text.describe(error);
            } else if (causedBy(error, ProducerFencedException.class)
                    || causedBy(error, InvalidProducerEpochException.class)) {
                words = "aborted: another run took over this transactional id, or the transaction timed out";
            } else {
                words = "aborted: " + Cause.of(error).words();
            }
            return new Cause(outcome, words, words);
        }
    }

    Transactions(Connection connection, OutcomeCounter outcomes) {
        this.connection = connection;
        this.outcomes = outcomes;
        this.writers = new Writers(connection, new Verdicts());
    }

    /** Fences any earlier run with the same id, and ends the transaction that it left open. */
    static void initialise(Connection connection) {
        connection.await(COORDINATOR, connection.producer()::initTransactions);
    }

    /** Adds a record, beginning a transaction if none is open. Once that {@link #hasFailed}, it does nothing. */
    void write(Entry entry) {
        try {
            beginIfNeeded();
            if (!hasFailed()) {
                writers.write(entry);
            }
        } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
        }
    }

    private void beginIfNeeded() {
        if (!open) {
            open = true;
            failure.set(null);
            refused.clear();
            connection.producer().beginTransaction();
        }
    }

    /** Whether the open transaction can no longer commit. */
    boolean hasFailed() {
        return open && failure.get() != null;
    }

    /** Whether another transaction can follow the last. */
    boolean isUsable() {
        return usable;
    }

    /** The records of the latest transaction that were themselves refused. */
    List<RefusedRecord> refused() {
        return List.copyOf(refused);
    }

    /**
     * Commits if every record is acknowledged and {@code lastStep} then returns; otherwise aborts. So that a timeout
     * of the commit can mean only one thing, all other waiting is done before it.
     */
    Optional<Failure> commit(Runnable lastStep) {
        try {
            beginIfNeeded();
            if (!hasFailed()) {
                connection.producer().flush();
            }
            if (!hasFailed()) {
                connection.await(COORDINATOR, lastStep);
            }
        } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
        }
        Exception error = failure.get();
        if (error != null) {
            abort();
            return Optional.of(new Failure(Outcome.NOT_WRITTEN, error));
        }
        try {
            connection.await(COORDINATOR, connection.producer()::commitTransaction);
            open = false;
            return Optional.empty();
        } catch (RuntimeException e) {
            Outcome outcome = FailedCommit.outcome(e, this::abort);
            usable &= outcome != Outcome.UNKNOWN;
            return Optional.of(new Failure(outcome, e));
        }
    }

    /**
     * Ends the open transaction, if there is one, and waits until each of its refused records has been counted.
     *
     * @return {@link #isUsable}
     */
    boolean abort() {
        if (!open) {
            return usable;
        }
        open = false;
        try {
            connection.await(COORDINATOR, connection.producer()::abortTransaction);
            connection.producer().flush();
        } catch (RuntimeException e) {
            // Nobody can commit it now, and the broker aborts it at its timeout.
            usable = false;
        }
        return usable;
    }

    static boolean causedBy(Throwable error, Class<? extends Throwable> type) {
        for (Throwable link = error; link != null; link = link.getCause()) {
            if (type.isInstance(link)) {
                return true;
            }
        }
        return false;
    }

    private final class Verdicts implements TopicWriter.Listener {
        @Override
        public void onWritten(int partition, int count) {
            connection.acknowledged(count);
        }

        @Override
        public void onFailed(long id, ProducerRecord<byte[], byte[]> record, Exception error) {
            if (DeliveryFailure.of(error).map(DeliveryFailure::recordRefused).orElse(false)) {
                Cause cause = Cause.of(error);
                // Whatever became of the attempt, its transaction aborts.
                Entry entry = Entry.of(id, record);
                outcomes.reject(entry, new Cause(Outcome.NOT_WRITTEN, cause.kind(), cause.words()));
                refused.add(RefusedRecord.of(entry));
            }
            failure.compareAndSet(null, error);
        }
    }
}
