package dev.waybill.internal.model;

import dev.waybill.internal.support.Nanos;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Turns Kafka's parsed configuration into {@link Settings}, and refuses combinations that cannot keep a promise. */
public final class SettingsReader {
    public static final String SPOOL_DIR = "waybill.spool.dir";
    public static final String SPOOL_MAX_BYTES = "waybill.spool.max.bytes";
    public static final String SPOOL_LISTENER = "waybill.spool.listener";
    public static final long DEFAULT_SPOOL_BYTES = 1 << 30;

    public static final long SMALLEST_SPOOL_BYTES = 1 << 20;
    private static final String STOP_ON_FAILURE = "waybill.stop.on.failure";
    private static final String MIN_COPIES = "waybill.min.copies";
    private static final String CREATE_TOPICS = "waybill.create.topics";
    private static final String MAX_CONNECTIONS = "waybill.max.connections.per.broker";
    private static final Set<String> OWN_KEYS = Set.of(
            MAX_CONNECTIONS, STOP_ON_FAILURE, MIN_COPIES, CREATE_TOPICS, SPOOL_DIR, SPOOL_MAX_BYTES, SPOOL_LISTENER);

    private static final int DEFAULT_MAX_CONNECTIONS = 4;
    private static final long CONNECTION_DEMAND_PERIOD_NS = 200 * Nanos.PER_MS;

    /** Unless the user caps requests, they may carry four full batches. Brokers take 100 MiB by default. */
    private static final int AUTOMATIC_REQUEST_BYTES = 4 << 20;

    private final ProducerConfig config;
    private final Map<String, Object> given;
    private final Map<String, ?> known;

    private SettingsReader(ProducerConfig config) {
        this.config = config;
        this.given = config.originals();
        this.known = config.values();
    }

    /** Reads the settings, or throws ConfigException. */
    public static Settings read(ProducerConfig config) {
        SettingsReader reader = new SettingsReader(config);
        reader.refuseUnknownOwnKeys();
        return new Settings(
                reader.id("client.id"),
                reader.delivery(),
                reader.batching(),
                reader.partitioning(),
                reader.metadata(),
                reader.connections(),
                reader.spool());
    }

    private void refuseUnknownOwnKeys() {
        for (String key : given.keySet()) {
            if (key.startsWith("waybill.") && !OWN_KEYS.contains(key)) {
                throw new ConfigException(key + " is not a setting. Waybill's own are " + new TreeSet<>(OWN_KEYS));
            }
        }
    }

    private Settings.Delivery delivery() {
        String acksText = config.getString("acks");
        short acks = acksText.equalsIgnoreCase("all") ? -1 : Short.parseShort(acksText);
        boolean idempotent = config.getBoolean("enable.idempotence");
        boolean stopOnFailure = (Boolean) optional(STOP_ON_FAILURE, ConfigDef.Type.BOOLEAN, false);
        if (stopOnFailure && !idempotent) {
            throw new ConfigException(STOP_ON_FAILURE
                    + " needs idempotence: use acks=all and retries above 0, and do not set enable.idempotence=false");
        }
        return new Settings.Delivery(
                acks,
                idempotent,
                config.getInt("retries"),
                backoff("retry.backoff"),
                deliveryTimeoutNs(),
                nanos("max.block.ms"),
                stopOnFailure,
                minCopies(acks),
                isSet("transactional.id") ? id("transactional.id") : null,
                config.getInt("transaction.timeout.ms"));
    }

    private int minCopies(short acks) {
        int copies = (Integer) optional(MIN_COPIES, ConfigDef.Type.INT, 0);
        if (copies < 0) {
            throw new ConfigException(MIN_COPIES, copies, "Value must be at least 0");
        }
        if (acks != -1 && copies > acks) {
            throw new ConfigException(
                    MIN_COPIES + "=" + copies + " cannot be met with acks=" + acks + ": set acks=all");
        }
        return copies;
    }

    private long deliveryTimeoutNs() {
        long timeoutMs = config.getInt("delivery.timeout.ms");
        long lingerMs = isSet("linger.ms") ? config.getLong("linger.ms") : 0;
        long requestMs = config.getInt("request.timeout.ms");
        // Kafka Streams pairs the largest timeout with any linger, so the sum stops at the largest.
        long neededMs = Math.min(Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, lingerMs) + requestMs);
        if (timeoutMs < neededMs && isSet("delivery.timeout.ms")) {
            throw new ConfigException("delivery.timeout.ms (" + timeoutMs + ") must be at least linger.ms (" + lingerMs
                    + ") + request.timeout.ms (" + requestMs + "): raise the first or lower the others");
        }
        return Nanos.ofMs(Math.max(timeoutMs, neededMs));
    }

    private Settings.Batching batching() {
        String compression = config.getString("compression.type");
        String levelKey = "compression." + compression + ".level";
        int maxRequestBytes = config.getInt("max.request.size");
        return new Settings.Batching(
                isSet("batch.size") ? config.getInt("batch.size") : Settings.AUTOMATIC,
                isSet("linger.ms") ? lingerNs() : Settings.AUTOMATIC,
                maxRequestBytes,
                isSet("max.request.size") ? maxRequestBytes : AUTOMATIC_REQUEST_BYTES,
                config.getLong("buffer.memory"),
                compression,
                known.containsKey(levelKey) ? config.getInt(levelKey) : 0);
    }

    /** A batch may expire in the last tenth of its time, so it must not still be lingering then. */
    private long lingerNs() {
        return Math.min(nanos("linger.ms"), deliveryTimeoutNs() / 10 * 9);
    }

    private Settings.Partitioning partitioning() {
        return new Settings.Partitioning(
                config.getBoolean("partitioner.ignore.keys"),
                config.getBoolean("partitioner.adaptive.partitioning.enable"),
                nanos("partitioner.availability.timeout.ms"),
                preferredRack());
    }

    private @Nullable String preferredRack() {
        if (!(Boolean) optional("partitioner.rack.aware", ConfigDef.Type.BOOLEAN, false)) {
            return null;
        }
        String rack = (String) optional("client.rack", ConfigDef.Type.STRING, "");
        if (rack.isBlank()) {
            throw new ConfigException("partitioner.rack.aware needs client.rack to be set");
        }
        return rack;
    }

    private Settings.Metadata metadata() {
        String strategy = (String) optional("metadata.recovery.strategy", ConfigDef.Type.STRING, "rebootstrap");
        boolean rebootstrap = strategy.equalsIgnoreCase("rebootstrap");
        long triggerMs = (Long) optional("metadata.recovery.rebootstrap.trigger.ms", ConfigDef.Type.LONG, 300_000L);
        return new Settings.Metadata(
                nanos("metadata.max.age.ms"),
                nanos("metadata.max.idle.ms"),
                rebootstrap,
                Nanos.ofMs(triggerMs),
                rebootstrap && (Boolean) optional("metadata.cluster.check.enable", ConfigDef.Type.BOOLEAN, true),
                (Boolean) optional(CREATE_TOPICS, ConfigDef.Type.BOOLEAN, true));
    }

    private Settings.Connections connections() {
        long maxIdleNs = nanos("connections.max.idle.ms");
        int mostPerBroker = (Integer) optional(MAX_CONNECTIONS, ConfigDef.Type.INT, DEFAULT_MAX_CONNECTIONS);
        ConfigDef.Range.atLeast(1).ensureValid(MAX_CONNECTIONS, mostPerBroker);
        return new Settings.Connections(
                config.getInt("max.in.flight.requests.per.connection"),
                mostPerBroker,
                CONNECTION_DEMAND_PERIOD_NS,
                config.getInt("request.timeout.ms"),
                backoff("reconnect.backoff"),
                backoff("socket.connection.setup.timeout"),
                maxIdleNs < 0 ? Nanos.LONGEST : maxIdleNs);
    }

    private Settings.@Nullable Spool spool() {
        if (!isSet(SPOOL_DIR)) {
            if (isSet(SPOOL_MAX_BYTES) || isSet(SPOOL_LISTENER)) {
                throw new ConfigException((isSet(SPOOL_MAX_BYTES) ? SPOOL_MAX_BYTES : SPOOL_LISTENER)
                        + " has no effect without " + SPOOL_DIR);
            }
            return null;
        }
        if (isSet("transactional.id")) {
            throw new ConfigException(SPOOL_DIR + " cannot be used with transactional.id: a transaction needs Kafka"
                    + " to commit, and the spool accepts records without it. Remove one of them");
        }
        if (!config.getBoolean("enable.idempotence")) {
            throw new ConfigException(
                    SPOOL_DIR + " needs idempotence, or a resend would duplicate records: use acks=all"
                            + " and retries above 0, and do not set enable.idempotence=false");
        }
        long maxBytes = (Long) optional(SPOOL_MAX_BYTES, ConfigDef.Type.LONG, DEFAULT_SPOOL_BYTES);
        if (maxBytes < SMALLEST_SPOOL_BYTES) {
            throw new ConfigException(SPOOL_MAX_BYTES, maxBytes, "Value must be at least " + SMALLEST_SPOOL_BYTES);
        }
        return new Settings.Spool(spoolDir(), maxBytes);
    }

    private Path spoolDir() {
        Object value = given.get(SPOOL_DIR);
        String dir = value instanceof Path || value instanceof File
                ? value.toString()
                : (String) optional(SPOOL_DIR, ConfigDef.Type.STRING, "");
        if (dir.isEmpty()) {
            throw new ConfigException(SPOOL_DIR + " is empty: name a folder, or leave the setting out");
        }
        return Path.of(dir).toAbsolutePath();
    }

    private String id(String key) {
        String id = config.getString(key);
        if (!StringLimit.fits(id)) {
            throw new ConfigException(key + StringLimit.TOO_LONG);
        }
        return id;
    }

    private Backoff backoff(String prefix) {
        return new Backoff(nanos(prefix + ".ms"), nanos(prefix + ".max.ms"));
    }

    private long nanos(String key) {
        return Nanos.ofMs(config.getLong(key));
    }

    private boolean isSet(String key) {
        return given.get(key) != null;
    }

    /** Reads a key that the application's kafka-clients may not define: one of ours, or one newer than it. */
    private Object optional(String key, ConfigDef.Type type, Object fallback) {
        return isSet(key) ? ConfigDef.parseType(key, given.get(key), type) : fallback;
    }
}
