package dev.waybill.cli.produce;

import dev.waybill.cli.client.ProducerSettings;
import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.cluster.LoadMonitor;
import dev.waybill.cli.produce.cluster.SpoolDrain;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.produce.input.InputDigest;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.cli.produce.report.Rejects;
import dev.waybill.cli.produce.report.SpoolOutcome;
import dev.waybill.cli.produce.report.Summary;
import dev.waybill.cli.produce.report.Summary.Confirmation;
import dev.waybill.cli.produce.send.Delivery;
import dev.waybill.cli.produce.send.DirectDelivery;
import dev.waybill.cli.produce.send.DryRun;
import dev.waybill.cli.produce.send.GiveUpPolicy;
import dev.waybill.cli.produce.send.InteractiveDelivery;
import dev.waybill.cli.produce.send.Loader;
import dev.waybill.cli.produce.send.transaction.AtomicDelivery;
import dev.waybill.cli.produce.send.transaction.ResumableDelivery;
import dev.waybill.cli.schema.SchemaEncoder;
import dev.waybill.cli.schema.SchemaRequest;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One run of {@code produce} whose flags have been checked: connects an input to a way of sending. */
final class Load {
    /** How long a load that has read everything waits for its spool to move. Nothing is lost by leaving. */
    private static final Duration SPOOL_PATIENCE = Duration.ofSeconds(5);

    private final Shell shell;
    private final SendOptions options;
    private final RecordOptions records;
    private final Map<String, String> settings;
    private final Reading reading;
    private final Stop stop;
    private final OutcomeCounter outcomes;

    private Summary.@Nullable Unread unread;
    private @Nullable SpoolOutcome spooled;
    private Duration elapsed = Duration.ZERO;

    /**
     * The input side of a load.
     *
     * @param digest fed by the input, if the load is resumable
     * @param prompting whether a person is typing the input
     */
    record Reading(Input input, Stop stop, @Nullable InputDigest digest, boolean prompting) {}

    Load(Shell shell, SendOptions options, RecordOptions records, Map<String, String> settings, Reading reading) {
        this.shell = shell;
        this.options = options;
        this.records = records;
        this.settings = settings;
        this.reading = reading;
        this.stop = reading.stop();
        this.outcomes = new OutcomeCounter(stop, options.failFast);
    }

    Summary run(@Nullable SchemaRequest schemas) throws IOException {
        if (schemas == null || settle(schemas)) {
            sendAll();
        }
        Confirmation confirmation =
                ProducerSettings.isUnacknowledged(settings) ? Confirmation.UNCONFIRMED : Confirmation.ACKNOWLEDGED;
        return new Summary(
                spooled == null ? outcomes.totals() : spooled.applyTo(outcomes.totals()),
                options.dryRun ? Confirmation.DRY_RUN : confirmation,
                elapsed,
                unread,
                options.rejects,
                spooled,
                reading.input());
    }

    private boolean settle(SchemaRequest schemas) {
        try {
            reading.input().encodeWith(SchemaEncoder.open(schemas, shell.err()));
            return true;
        } catch (IOException e) {
            shell.err().error(Text.describe(e));
            outcomes.error(Text.describe(e));
            unread = new Summary.Unread(reading.input().nextId(), "the schema registry did not answer");
            return false;
        }
    }

    private void sendAll() throws IOException {
        if (options.dryRun) {
            deliver(new DryRun(options.json ? shell.err() : shell.out(), outcomes, stop));
        } else if (options.sandbox) {
            sendToSandbox();
        } else {
            send(UnaryOperator.identity());
        }
    }

    private void sendToSandbox() throws IOException {
        try (SandboxRun sandboxRun = new SandboxRun(shell.err())) {
            String topic = records.topic();
            if (topic != null && !"false".equals(settings.get("waybill.create.topics"))) {
                sandboxRun.createTopic(topic, records.partition());
            }
            settings.put(ClusterOptions.SERVERS, sandboxRun.address());
            // Interceptors may change records, and then there is nothing to compare their contents with.
            send(ProducerSettings.hasInterceptors(settings) ? UnaryOperator.identity() : sandboxRun::observing);
            sandboxRun.readBack(outcomes);
        }
    }

    private void send(UnaryOperator<Delivery> observer) throws IOException {
        boolean atomic = settings.containsKey(SendOptions.TRANSACTIONAL_ID) && reading.digest() == null;
        boolean timeoutIsOurs = atomic && !settings.containsKey(SendOptions.TRANSACTION_TIMEOUT);
        if (timeoutIsOurs) {
            settings.put(SendOptions.TRANSACTION_TIMEOUT, Long.toString(AtomicDelivery.TIMEOUT.toMillis()));
        }

        try (Connection connection = new Connection(settings)) {
            LoadMonitor monitor = LoadMonitor.start(connection, outcomes, reading.input(), shell, reading.prompting());
            try (monitor) {
                deliver(observer.apply(choose(connection, timeoutIsOurs)));
            }
            Path spool = ProducerSettings.spool(settings);
            if (spool != null) {
                long startNs = System.nanoTime();
                spooled = new SpoolDrain(connection, spool, shell).run(SPOOL_PATIENCE);
                elapsed = elapsed.plusNanos(System.nanoTime() - startNs);
            }
        }
    }

    private Delivery choose(Connection connection, boolean timeoutIsOurs) {
        ResumableDelivery.Name name = options.resume(records.topic());
        InputDigest digest = reading.digest();
        if (name != null && digest != null) {
            return new ResumableDelivery(connection, outcomes, stop, shell.err(), name, digest);
        }
        String transactionalId = settings.get(SendOptions.TRANSACTIONAL_ID);
        if (transactionalId != null) {
            var options = new AtomicDelivery.Options(transactionalId, records.topic(), timeoutIsOurs);
            return new AtomicDelivery(connection, outcomes, stop, shell.err(), options);
        }
        if (reading.prompting()) {
            return new InteractiveDelivery(connection, outcomes, shell.err());
        }
        GiveUpPolicy giveUpPolicy =
                new GiveUpPolicy(ProducerSettings.shortestTimeout(settings), records.topic() != null);
        return new DirectDelivery(connection, outcomes, stop, giveUpPolicy, options.sync);
    }

    private void deliver(Delivery delivery) throws IOException {
        Input input = reading.input();
        boolean append = reading.digest() != null;
        try (Rejects rejects = options.rejects == null ? null : Rejects.open(options.rejects, append, input)) {
            if (rejects != null) {
                outcomes.saveTo(rejects);
            }
            shell.interrupts().listen(() -> stop.drain("the load was interrupted"));
            long startNs = System.nanoTime();
            unread = new Loader(input, delivery, options.rate(), stop, outcomes)
                    .run(options.count())
                    .orElse(null);
            elapsed = Duration.ofNanos(System.nanoTime() - startNs);
        }
    }
}
