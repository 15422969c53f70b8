package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.produce.input.InputDigest;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.produce.report.Cause;
import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.cli.produce.send.Delivery;
import dev.waybill.cli.produce.send.transaction.Transactions.Failure;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.UsageException;
import dev.waybill.delivery.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * {@code --resume}: a series of transactions, each of which commits some records together with the position after
 * them. Whatever kills a run, the position in the cluster therefore matches the records that consumers can see.
 */
public final class ResumableDelivery implements Delivery {
    private static final long COMMIT_INTERVAL_NS = TimeUnit.SECONDS.toNanos(1);

    /** For aborts that no record is to blame for, such as those that follow a change of coordinator. */
    private static final int MOST_RETRIES = 3;

    private final Connection connection;
    private final OutcomeCounter outcomes;
    private final Stop stop;
    private final Output err;
    private final Name name;
    private final InputCursor cursor;
    private final CheckpointStore checkpoints;
    private final ReplayBuffer replayBuffer;
    private final Transactions transactions;

    private boolean uncommitted;
    private long commitDueNs;
    private @Nullable Cause failure;

    /** What a load is known by in the cluster. */
    public record Name(String name, String topic) {
        /** The consumer group, which is also the transactional id. */
        public String id() {
            return "waybill-resume-" + name;
        }
    }

    /** The producer has {@link Name#id} as its transactional id, and the input feeds {@code digest}. */
    public ResumableDelivery(
            Connection connection, OutcomeCounter outcomes, Stop stop, Output err, Name name, InputDigest digest) {
        this.connection = connection;
        this.outcomes = outcomes;
        this.stop = stop;
        this.err = err;
        this.name = name;
        this.cursor = new InputCursor(name.name(), digest, err);
        this.checkpoints = new CheckpointStore(connection, name.id(), name.topic());
        this.replayBuffer = new ReplayBuffer(name.topic());
        this.transactions = new Transactions(connection, outcomes);
    }

    @Override
    public void begin(Input input) throws IOException {
        input.whenIdle(this::commitIfDue);
        input.beforeNextFile(this::endFile);
        Position saved = takeOver();
        OpenTransactions.warnOf(connection, Set.of(name.topic()), name.id(), err);
        if (saved.entries() == 0) {
            err.println("No position is saved for " + name.name() + ", so the load starts at the beginning."
                    + " (Brokers drop a position after 7 days without a run, by default.)");
        } else {
            outcomes.writtenEarlier(saved.written());
            outcomes.failed(saved.notWritten(), saved.firstFailedId(), Cause.local("passed over by an earlier run"));
        }
        cursor.moveTo(saved, input);
    }

    /** A position lies in one file, so this file's records are committed before the next is read. */
    private void endFile() {
        if (uncommitted) {
            commit();
        }
        OutcomeCounter.Totals totals = outcomes.totals();
        cursor.fileEnded(totals.written() + totals.notWritten());
    }

    /** Fences earlier runs and reads their position. Saving it again proves our rights, and renews its 7 days. */
    private Position takeOver() {
        try {
            connection.awaitTopic(name.topic());
            Transactions.initialise(connection);
            Position saved = checkpoints.read(stop).orElseGet(this::position);
            Optional<Failure> commitFailure = transactions.commit(() -> checkpoints.write(saved));
            if (commitFailure.isPresent()) {
                throw new KafkaException(
                        commitFailure.get().cause().words(), commitFailure.get().error());
            }
            return saved;
        } catch (KafkaException e) {
            if (Transactions.causedBy(e, AuthorizationException.class)) {
                throw new UsageException(
                        "--resume needs Read and Write on topic " + name.topic() + ", Read on group " + name.id()
                                + " and Write on transactional id " + name.id(),
                        e);
            }
            throw e;
        }
    }

    @Override
    public void send(Entry entry) {
        // A commit can fail while a line is being read. No position may then be saved past the lost records.
        if (failure != null) {
            outcomes.failed(1, entry.id, failure);
            return;
        }
        noteEntry();
        replayBuffer.add(entry);
        transactions.write(entry);
        commitIfDue();
    }

    @Override
    public void refuse(Entry entry, String problem) {
        if (failure != null) {
            outcomes.failed(entry.rows, entry.id, Cause.local(problem));
            return;
        }
        noteEntry();
        outcomes.reject(entry, Cause.local(problem));
        commitIfDue();
    }

    private void noteEntry() {
        // Until a position names a followed file, a later run could not find it after a rotation.
        boolean urgent = cursor.isAtStartOfFile();
        cursor.entryRead();
        if (!uncommitted) {
            uncommitted = true;
            commitDueNs = System.nanoTime() + (urgent ? 0 : COMMIT_INTERVAL_NS);
        }
    }

    @Override
    public void finish(boolean inputEnded) {
        if (uncommitted) {
            commit();
        } else if (inputEnded) {
            cursor.inputEnded();
        }
    }

    private void commitIfDue() {
        if (uncommitted
                && (replayBuffer.isFull() || transactions.hasFailed() || System.nanoTime() - commitDueNs >= 0)) {
            commit();
        }
    }

    private void commit() {
        Optional<Failure> commitFailure = transactions.commit(this::savePosition);
        for (int retries = 0; commitFailure.isPresent(); commitFailure = transactions.commit(this::savePosition)) {
            List<RefusedRecord> refused = transactions.refused();
            if (!canRetry(commitFailure.get()) || (refused.isEmpty() && ++retries > MOST_RETRIES)) {
                giveUp(commitFailure.get(), refused);
                return;
            }
            replayBuffer.replayWithout(refused, transactions::write);
        }
        outcomes.written(replayBuffer.records());
        replayBuffer.clear();
        uncommitted = false;
    }

    private boolean canRetry(Failure commitFailure) {
        return commitFailure.outcome() == Outcome.NOT_WRITTEN
                && transactions.isUsable()
                && !Transactions.causedBy(commitFailure.error(), TimeoutException.class);
    }

    private void giveUp(Failure commitFailure, List<RefusedRecord> refused) {
        replayBuffer.replayWithout(refused, entry -> {});
        outcomes.failed(replayBuffer.records(), replayBuffer.firstId(), commitFailure.cause());
        outcomes.error("the same command carries on from the last commit, and writes no line twice");
        stop.halt("a transaction failed");
        replayBuffer.clear();
        uncommitted = false;
        failure = commitFailure.cause();
    }

    /** The rejects go to disk first: after the commit, no run will look at those lines again. */
    private void savePosition() {
        if (!outcomes.syncRejects()) {
            throw new IllegalStateException("its rejects could not be saved");
        }
        checkpoints.write(position());
    }

    private Position position() {
        OutcomeCounter.Totals totals = outcomes.totals();
        return cursor.position(
                totals.written() + replayBuffer.records(),
                totals.notWritten(),
                totals.causes().isEmpty() ? 0 : totals.causes().get(0).firstId());
    }
}
