package dev.waybill.cli.produce.send.transaction;

import static java.util.Objects.requireNonNull;

import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.produce.report.Cause;
import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.cli.produce.send.Delivery;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.UsageException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTxnTimeoutException;
import org.jspecify.annotations.Nullable;

/** {@code --atomic}: the whole input is one transaction. */
public final class AtomicDelivery implements Delivery {
    /** The timeout that is asked for first: the most that a broker allows by default. */
    public static final Duration TIMEOUT = Duration.ofMinutes(15);

    private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(1);

    private static final Cause WITH_THE_REST = Cause.local("aborted with the rest of the transaction");

    private final Connection connection;
    private final OutcomeCounter outcomes;
    private final Stop stop;
    private final Output err;
    private final Options options;

    private @Nullable Transactions transactions;
    private final Set<String> topics = new HashSet<>();
    private boolean badLine;
    private long records;
    private long firstId;

    /**
     * What is known of the transaction before it begins.
     *
     * @param topic null if each record names its own
     * @param timeoutIsOurs whether the producer asks for {@link #TIMEOUT}, which may be lowered to suit the broker
     */
    public record Options(String transactionalId, @Nullable String topic, boolean timeoutIsOurs) {}

    /** The producer has the transactional id of the options. */
    public AtomicDelivery(Connection connection, OutcomeCounter outcomes, Stop stop, Output err, Options options) {
        this.connection = connection;
        this.outcomes = outcomes;
        this.stop = stop;
        this.err = err;
        this.options = options;
    }

    @Override
    public void begin(Input input) {
        if (options.topic != null) {
            connection.awaitTopic(options.topic);
        }
        err.println("If this run is killed, abort its transaction with --transactional-id " + options.transactionalId);
        Duration timeout = TIMEOUT;
        while (!tryToInitialise(timeout)) {
            timeout = timeout.dividedBy(2);
            connection.reopenWith("transaction.timeout.ms", Long.toString(timeout.toMillis()));
        }
        if (!timeout.equals(TIMEOUT)) {
            err.warning("the broker limits transactions, so this one must end within " + timeout.toSeconds() + " s");
        }
        transactions = new Transactions(connection, outcomes);
    }

    private boolean tryToInitialise(Duration timeout) {
        try {
            Transactions.initialise(connection);
            return true;
        } catch (KafkaException e) {
            if (Transactions.causedBy(e, AuthorizationException.class)) {
                throw new UsageException("--atomic needs Write on transactional id " + options.transactionalId, e);
            }
            if (!Transactions.causedBy(e, InvalidTxnTimeoutException.class)) {
                throw e;
            }
            if (!options.timeoutIsOurs || timeout.compareTo(SHORTEST_TIMEOUT) < 0) {
                throw new UsageException("lower transaction.timeout.ms to the broker's transaction.max.timeout.ms", e);
            }
            return false;
        }
    }

    @Override
    public void send(Entry entry) {
        if (records++ == 0) {
            firstId = entry.id;
        }
        if (transactions != null && !stop.isRequested()) {
            topics.add(requireNonNull(entry.topic));
            transactions.write(entry);
            if (transactions.hasFailed()) {
                stop.drain("the transaction failed");
            }
        }
    }

    @Override
    public void refuse(Entry entry, String problem) {
        badLine = true;
        stop.drain("a bad line aborted the transaction");
        outcomes.reject(entry, Cause.local(problem));
    }

    @Override
    public void finish(boolean inputEnded) {
        if (transactions == null || records == 0) {
            return;
        }
        Optional<Cause> cause;
        if (transactions.hasFailed() || (inputEnded && !stop.isRequested())) {
            cause = transactions.commit(this::refuseIfStopped).map(this::explain);
        } else {
            transactions.abort();
            cause = Optional.of(badLine ? WITH_THE_REST : stopped());
        }
        long shared = records - transactions.refused().size();
        cause.ifPresentOrElse(why -> outcomes.failed(shared, firstId, why), () -> outcomes.written(records));
        if (cause.isEmpty()) {
            OpenTransactions.warnOf(connection, topics, options.transactionalId, err);
        }
    }

    private void refuseIfStopped() {
        if (stop.isImminent()) {
            throw new CancellationException();
        }
    }

    private Cause explain(Transactions.Failure commitFailure) {
        if (commitFailure.error() instanceof CancellationException) {
            return stopped();
        }
        return transactions == null || transactions.refused().isEmpty() ? commitFailure.cause() : WITH_THE_REST;
    }

    private Cause stopped() {
        return Cause.local("aborted, because the load stopped before its commit");
    }
}
