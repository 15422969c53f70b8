package dev.waybill.cli.produce;

import dev.waybill.cli.client.ProducerSettings;
import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.cluster.Watch;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.produce.input.Fingerprint;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.produce.report.Ledger;
import dev.waybill.cli.produce.report.Rejects;
import dev.waybill.cli.produce.report.Summary;
import dev.waybill.cli.produce.report.Summary.Assurance;
import dev.waybill.cli.produce.send.Delivery;
import dev.waybill.cli.produce.send.DirectDelivery;
import dev.waybill.cli.produce.send.DryRun;
import dev.waybill.cli.produce.send.Loader;
import dev.waybill.cli.produce.send.Patience;
import dev.waybill.cli.produce.send.SpokenDelivery;
import dev.waybill.cli.produce.send.transaction.AtomicDelivery;
import dev.waybill.cli.produce.send.transaction.ResumableDelivery;
import dev.waybill.cli.shell.Shell;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One run of {@code produce} whose flags have been checked: connects an input to a way of sending. */
final class Load {
    private final Shell shell;
    private final SendOptions options;
    private final RecordOptions records;
    private final Map<String, String> settings;
    private final Reading reading;
    private final Stop stop;
    private final Ledger ledger;

    private Summary.@Nullable Unread unread;
    private Duration elapsed = Duration.ZERO;

    /**
     * The input side of a load.
     *
     * @param fingerprint fed by the input, if the load is resumable
     * @param prompting whether a person is typing the input
     */
    record Reading(Input input, Stop stop, @Nullable Fingerprint fingerprint, boolean prompting) {}

    Load(Shell shell, SendOptions options, RecordOptions records, Map<String, String> settings, Reading reading) {
        this.shell = shell;
        this.options = options;
        this.records = records;
        this.settings = settings;
        this.reading = reading;
        this.stop = reading.stop();
        this.ledger = new Ledger(stop, options.failFast);
    }

    Summary run() throws IOException {
        Assurance assurance =
                ProducerSettings.isUnacknowledged(settings) ? Assurance.UNCONFIRMED : Assurance.ACKNOWLEDGED;
        if (options.dryRun) {
            assurance = Assurance.DRY_RUN;
            deliver(new DryRun(options.json ? shell.err() : shell.out(), ledger, stop));
        } else if (options.sandbox) {
            sendToSandbox();
        } else {
            send(UnaryOperator.identity());
        }
        return new Summary(ledger.totals(), assurance, elapsed, unread, options.rejects, reading.input());
    }

    private void sendToSandbox() throws IOException {
        try (Trial trial = new Trial(shell.err())) {
            String topic = records.topic();
            if (topic != null && !"false".equals(settings.get("waybill.create.topics"))) {
                trial.createTopic(topic, records.partition());
            }
            settings.put(ClusterOptions.SERVERS, trial.address());
            // Interceptors may change records, and then there is nothing to compare their contents with.
            send(ProducerSettings.hasInterceptors(settings) ? UnaryOperator.identity() : trial::observing);
            trial.readBack(ledger);
        }
    }

    private void send(UnaryOperator<Delivery> observer) throws IOException {
        boolean atomic = settings.containsKey(SendOptions.TRANSACTIONAL_ID) && reading.fingerprint() == null;
        boolean timeoutIsOurs = atomic && !settings.containsKey(SendOptions.TRANSACTION_TIMEOUT);
        if (timeoutIsOurs) {
            settings.put(SendOptions.TRANSACTION_TIMEOUT, Long.toString(AtomicDelivery.TIMEOUT.toMillis()));
        }
        ProducerSettings.warnOfUnknownKeys(settings, shell.err()::warning);
        try (Connection connection = new Connection(settings)) {
            Watch watch = Watch.start(connection, ledger, reading.input(), shell, reading.prompting());
            try (watch) {
                deliver(observer.apply(choose(connection, timeoutIsOurs)));
            }
        }
    }

    private Delivery choose(Connection connection, boolean timeoutIsOurs) {
        ResumableDelivery.Name name = options.resume(records.topic());
        Fingerprint fingerprint = reading.fingerprint();
        if (name != null && fingerprint != null) {
            return new ResumableDelivery(connection, ledger, stop, shell.err(), name, fingerprint);
        }
        String transactionalId = settings.get(SendOptions.TRANSACTIONAL_ID);
        if (transactionalId != null) {
            var terms = new AtomicDelivery.Terms(transactionalId, records.topic(), timeoutIsOurs);
            return new AtomicDelivery(connection, ledger, stop, shell.err(), terms);
        }
        if (reading.prompting()) {
            return new SpokenDelivery(connection, ledger, shell.err());
        }
        Patience patience = new Patience(ProducerSettings.shortestTimeout(settings), records.topic() != null);
        return new DirectDelivery(connection, ledger, stop, patience, options.sync);
    }

    private void deliver(Delivery delivery) throws IOException {
        Input input = reading.input();
        boolean append = reading.fingerprint() != null;
        try (Rejects rejects = options.rejects == null ? null : Rejects.open(options.rejects, append, input)) {
            if (rejects != null) {
                ledger.saveTo(rejects);
            }
            shell.interrupts().listen(() -> stop.drain("the load was interrupted"));
            long startNs = System.nanoTime();
            unread = new Loader(input, delivery, options.rate(), stop, ledger)
                    .run()
                    .orElse(null);
            elapsed = Duration.ofNanos(System.nanoTime() - startNs);
        }
    }
}
