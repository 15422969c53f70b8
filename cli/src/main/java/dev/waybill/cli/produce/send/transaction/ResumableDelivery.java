package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.produce.input.Fingerprint;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.produce.report.Cause;
import dev.waybill.cli.produce.report.Ledger;
import dev.waybill.cli.produce.send.Delivery;
import dev.waybill.cli.produce.send.transaction.Transactions.Loss;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.UsageException;
import dev.waybill.delivery.Outcome;
import java.io.IOException;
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
    private final Ledger ledger;
    private final Stop stop;
    private final Output err;
    private final Name name;
    private final Fingerprint fingerprint;
    private final Bookmark bookmark;
    private final Journal journal;
    private final Transactions transactions;

    /** The saved position, while the input has still to be read up to it. */
    private @Nullable Position ahead;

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

    /** The producer has {@link Name#id} as its transactional id, and the input feeds {@code fingerprint}. */
    public ResumableDelivery(
            Connection connection, Ledger ledger, Stop stop, Output err, Name name, Fingerprint fingerprint) {
        this.connection = connection;
        this.ledger = ledger;
        this.stop = stop;
        this.err = err;
        this.name = name;
        this.fingerprint = fingerprint;
        this.bookmark = new Bookmark(connection, name.id(), name.topic());
        this.journal = new Journal(name.topic());
        this.transactions = new Transactions(connection, ledger);
    }

    @Override
    public void begin(Input input) throws IOException {
        input.whenIdle(this::commitIfDue);
        Position saved = takeOver();
        if (saved.entries() == 0) {
            err.println("No position is saved for " + name.name() + ", so the load starts at the beginning."
                    + " (Brokers drop a position after 7 days without a run, by default.)");
        } else {
            ledger.writtenEarlier(saved.written());
            ledger.failed(saved.notWritten(), saved.firstFailedId(), Cause.local("passed over by an earlier run"));
            skip(input, saved);
            err.println("Resuming " + name.name() + " at " + input.place(input.nextId()) + ".");
        }
    }

    /** Fences earlier runs and reads their position. Saving it again proves our rights, and renews its 7 days. */
    private Position takeOver() {
        try {
            connection.awaitTopic(name.topic());
            Transactions.initialise(connection);
            Position saved = bookmark.read(stop).orElseGet(this::position);
            Optional<Loss> loss = transactions.commit(() -> bookmark.write(saved));
            if (loss.isPresent()) {
                throw new KafkaException(loss.get().cause().words(), loss.get().error());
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

    private void skip(Input input, Position saved) throws IOException {
        fingerprint.markAt(saved.bytes());
        Entry skipped = new Entry();
        for (long left = saved.entries(); left > 0; left--) {
            if (!input.next(skipped)) {
                throw refusal("is shorter than the part that was already loaded");
            }
        }
        if (fingerprint.length() < saved.bytes()) {
            // The position lies after some empty lines, which are read along with the next entry.
            ahead = saved;
            return;
        }
        requireUnchanged(saved);
        if (fingerprint.length() > saved.bytes()) {
            throw refusal("has grown after a last line that had no line end, and which was loaded as it stood,"
                    + " or is split into records by other flags than before");
        }
    }

    private void requireUnchanged(Position saved) {
        if (!fingerprint.hashAtMark().equals(Optional.of(saved.sha256()))) {
            throw refusal("has changed in the part that was already loaded");
        }
    }

    /** An entry that ends within the loaded part would be sent twice, however well the hash of that part matches. */
    private void requireEntryBeyond(Position saved) {
        if (fingerprint.length() <= saved.bytes()) {
            throw refusal("has more records than before in the part that was already loaded: it has changed, or"
                    + " is split by other flags");
        }
        requireUnchanged(saved);
    }

    private UsageException refusal(String what) {
        return new UsageException("cannot resume " + name.name() + ": the input " + what
                + ". Nothing was sent. Restore it, or load it from the start under another name");
    }

    @Override
    public void send(Entry entry) {
        // A commit can fail while a line is being read. No position may then be saved past the lost records.
        if (failure != null) {
            ledger.failed(1, entry.id, failure);
            return;
        }
        noteEntry();
        journal.add(entry);
        transactions.write(entry);
        commitIfDue();
    }

    @Override
    public void refuse(Entry entry, String problem) {
        if (failure != null) {
            ledger.failed(1, entry.id, Cause.local(problem));
            return;
        }
        noteEntry();
        ledger.reject(entry, Cause.local(problem));
        commitIfDue();
    }

    private void noteEntry() {
        if (ahead != null) {
            requireEntryBeyond(ahead);
            ahead = null;
        }
        if (!uncommitted) {
            uncommitted = true;
            commitDueNs = System.nanoTime() + COMMIT_INTERVAL_NS;
        }
    }

    @Override
    public void finish(boolean inputEnded) {
        if (uncommitted) {
            commit();
        } else if (inputEnded && ahead != null) {
            requireUnchanged(ahead);
        }
    }

    private void commitIfDue() {
        if (uncommitted && (journal.isFull() || transactions.isDoomed() || System.nanoTime() - commitDueNs >= 0)) {
            commit();
        }
    }

    private void commit() {
        Optional<Loss> loss = transactions.commit(this::savePosition);
        for (int retries = 0; loss.isPresent(); loss = transactions.commit(this::savePosition)) {
            Set<Long> refused = transactions.refused();
            if (!canRetry(loss.get()) || (refused.isEmpty() && ++retries > MOST_RETRIES)) {
                giveUp(loss.get(), refused);
                return;
            }
            journal.replayWithout(refused, transactions::write);
        }
        ledger.written(journal.records());
        journal.clear();
        uncommitted = false;
    }

    private boolean canRetry(Loss loss) {
        return loss.outcome() == Outcome.NOT_WRITTEN
                && transactions.isUsable()
                && !Transactions.causedBy(loss.error(), TimeoutException.class);
    }

    private void giveUp(Loss loss, Set<Long> refused) {
        journal.replayWithout(refused, entry -> {});
        ledger.failed(journal.records(), journal.firstId(), loss.cause());
        ledger.trouble("the same command carries on from the last commit, and writes no line twice");
        stop.halt("a transaction failed");
        journal.clear();
        uncommitted = false;
        failure = loss.cause();
    }

    /** The rejects go to disk first: after the commit, no run will look at those lines again. */
    private void savePosition() {
        if (!ledger.syncRejects()) {
            throw new IllegalStateException("its rejects could not be saved");
        }
        bookmark.write(position());
    }

    private Position position() {
        Ledger.Totals totals = ledger.totals();
        return new Position(
                fingerprint.length(),
                fingerprint.hash(),
                totals.written() + journal.records(),
                totals.notWritten(),
                totals.causes().isEmpty() ? 0 : totals.causes().get(0).firstId());
    }
}
