package dev.waybill.cli.check;

import dev.waybill.cli.client.ProducerSettings;
import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.shell.UsageException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The producer settings under test, and clients made from them that give up after the check's timeout. */
final class Target {
    private static final String MIN_COPIES = "waybill.min.copies";
    private static final String CREATE_TOPICS = "waybill.create.topics";

    private final Map<String, Object> settings;
    private final ProducerConfig config;
    private final List<Address> servers;
    private final Duration timeout;

    private Target(Map<String, Object> settings, Duration timeout) {
        this.settings = settings;
        this.config = new ProducerConfig(settings);
        this.servers = config.getList(ClusterOptions.SERVERS).stream()
                .filter(server -> !server.isBlank())
                .map(Address::parse)
                .toList();
        this.timeout = timeout;
    }

    static Target of(Map<String, String> given, Duration timeout) {
        ClusterOptions.requireServers(given);
        Map<String, Object> settings = new HashMap<>(given);
        // An application's settings may name its spool, which a check must neither take nor deliver.
        settings.keySet().removeIf(key -> key.startsWith("waybill.spool."));
        settings.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        settings.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        settings.putIfAbsent(ProducerConfig.CLIENT_ID_CONFIG, "waybill-check");
        try {
            return new Target(settings, timeout);
        } catch (KafkaException e) {
            throw unusable(e);
        }
    }

    List<Address> servers() {
        return servers;
    }

    Duration timeout() {
        return timeout;
    }

    String protocol() {
        return config.getString(AdminClientConfig.SECURITY_PROTOCOL_CONFIG).toUpperCase(Locale.ROOT);
    }

    boolean usesTls() {
        return protocol().endsWith("SSL");
    }

    boolean logsIn() {
        return protocol().startsWith("SASL");
    }

    String mechanism() {
        return config.getString("sasl.mechanism");
    }

    Acks acks() {
        return Acks.of(config.getString(ProducerConfig.ACKS_CONFIG));
    }

    boolean isTransactional() {
        return config.getString(ProducerConfig.TRANSACTIONAL_ID_CONFIG) != null;
    }

    /** Call after {@link #newProducer}, which refuses a value that is no number. */
    int minCopies() {
        return Integer.parseInt(original(MIN_COPIES, "0"));
    }

    boolean mayCreateTopics() {
        return Boolean.parseBoolean(original(CREATE_TOPICS, "true"));
    }

    private String original(String key, String otherwise) {
        return config.originals().getOrDefault(key, otherwise).toString().strip();
    }

    Admin newAdmin() {
        Map<String, Object> withTimeouts = ProducerSettings.forAdmin(settings);
        withTimeouts.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) timeout.toMillis());
        withTimeouts.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) timeout.toMillis());
        try {
            return Admin.create(withTimeouts);
        } catch (KafkaException e) {
            throw unusable(e);
        }
    }

    /** A producer whose questions about a topic cannot create it. */
    Producer<byte[], byte[]> newProducer() {
        Map<String, Object> withTimeouts = new HashMap<>(settings);
        withTimeouts.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, timeout.toMillis());
        withTimeouts.put(CREATE_TOPICS, "false");
        return ProducerSettings.newProducer(withTimeouts);
    }

    private static UsageException unusable(KafkaException cause) {
        return new UsageException("these settings cannot be used", cause);
    }
}
