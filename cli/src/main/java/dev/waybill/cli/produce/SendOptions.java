package dev.waybill.cli.produce;

import dev.waybill.cli.client.ProducerSettings;
import dev.waybill.cli.produce.send.transaction.ResumableDelivery;
import dev.waybill.cli.shell.UsageException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how records are sent, and what becomes of those that fail. */
final class SendOptions {
    static final String TRANSACTIONAL_ID = "transactional.id";
    static final String TRANSACTION_TIMEOUT = "transaction.timeout.ms";

    @Option(names = "--sandbox", description = "Send to a throw-away real broker, and read the records back.")
    boolean sandbox;

    @Option(names = "--dry-run", description = "Show what would be sent. Needs no cluster.")
    boolean dryRun;

    @Option(names = "--atomic", description = "Send everything as one transaction: all or nothing.")
    private boolean atomic;

    @Option(
            names = "--transactional-id",
            paramLabel = "ID",
            description = "--atomic with this id, which aborts a killed run's transaction.")
    private @Nullable String transactionalId;

    @Option(
            names = "--resume",
            paramLabel = "NAME",
            description = "Load exactly once: after a crash, the same command carries on.")
    private @Nullable String resume;

    @Option(
            names = "--spool",
            paramLabel = "DIR",
            description = "Keep records in this folder until Kafka has them, through any outage.")
    private @Nullable String spool;

    @Option(names = "--rejects", paramLabel = "FILE", description = "Save each failed line, ready to be sent again.")
    @Nullable
    Path rejects;

    @Option(names = "--fail-fast", description = "Stop at the first bad line or refused record.")
    boolean failFast;

    @Option(names = "--sync", description = "Wait for each record's verdict before reading the next.")
    boolean sync;

    @Option(names = "--rate", paramLabel = "N", description = "Send at most this many records a second.")
    private @Nullable Double rate;

    @Option(
            names = {"-c", "--count"},
            paramLabel = "N",
            description = "Read at most this many records.")
    private @Nullable Long count;

    @Option(names = "--json", description = "Print the summary as one JSON object.")
    boolean json;

    /** Records a second, or 0 for no limit. */
    double rate() {
        if (rate != null && !(rate >= 0.001)) {
            throw new UsageException("--rate is a number above 0");
        }
        return rate == null ? 0 : rate;
    }

    /** How many records are read at most. */
    long count() {
        if (count != null && count < 1) {
            throw new UsageException("--count (-c) is 1 or more");
        }
        return count == null ? Long.MAX_VALUE : count;
    }

    /** The name of a resumable load, if this is one. */
    ResumableDelivery.@Nullable Name resume(@Nullable String topic) {
        if (resume == null) {
            return null;
        }
        if (topic == null || resume.isBlank()) {
            throw new UsageException("--resume needs a name and --topic, since the position is kept with the topic");
        }
        return new ResumableDelivery.Name(resume, topic);
    }

    /** Gives the settings a transactional id if the load needs one. As in kcat, setting one asks for --atomic. */
    void applyTo(Map<String, String> settings, @Nullable String topic) {
        // Checked now, since a schema may be registered before they are used.
        rate();
        count();
        if (transactionalId != null) {
            settings.put(TRANSACTIONAL_ID, transactionalId);
        }
        ResumableDelivery.Name name = resume(topic);
        if (name != null && (atomic || settings.containsKey(TRANSACTIONAL_ID))) {
            throw new UsageException("--resume commits as it goes, under a transactional id of its own,"
                    + " so it cannot be combined with --atomic or another id");
        }
        if (name != null) {
            settings.put(TRANSACTIONAL_ID, name.id());
        } else if (atomic && !settings.containsKey(TRANSACTIONAL_ID)) {
            settings.put(TRANSACTIONAL_ID, "waybill-atomic-" + UUID.randomUUID());
        }
        if (sync && settings.containsKey(TRANSACTIONAL_ID)) {
            throw new UsageException("--sync cannot be combined with --atomic or --resume");
        }
        applySpool(settings);
    }

    private void applySpool(Map<String, String> settings) {
        if (spool != null) {
            if (dryRun) {
                throw new UsageException("--dry-run keeps nothing, so --spool would have no effect");
            }
            settings.put(ProducerSettings.SPOOL, spool);
        }
        if (!settings.containsKey(ProducerSettings.SPOOL)) {
            return;
        }
        String named = spool != null ? "--spool" : ProducerSettings.SPOOL;
        if (sandbox) {
            throw new UsageException(
                    named + " cannot be combined with --sandbox, which would throw the spool's records away");
        }
        if (settings.containsKey(TRANSACTIONAL_ID)) {
            throw new UsageException(
                    named
                            + " cannot be combined with --atomic or --resume: a transaction needs Kafka, and a spool does without it");
        }
    }
}
