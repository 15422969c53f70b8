package dev.waybill.internal.plugin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.junit.jupiter.api.Test;

/**
 * Walks {@link ProducerConfig}, so that a key added by a new kafka-clients fails the build until somebody has decided
 * what it means here. The acceptance tests judge what the keys do.
 */
class EveryKeyTest {
    /** Applied by ProducerConfig itself, while it parses. */
    private static final String PARSED = "config.providers";

    /** Read under a name that is put together at run time. */
    private static final String COMPOSED = """
            compression.gzip.level compression.lz4.level compression.zstd.level
            reconnect.backoff.ms reconnect.backoff.max.ms retry.backoff.ms retry.backoff.max.ms
            socket.connection.setup.timeout.ms socket.connection.setup.timeout.max.ms
            ssl.keystore.type ssl.keystore.location ssl.keystore.password
            ssl.truststore.type ssl.truststore.location ssl.truststore.password
            """;

    /** Read by Kafka's OAuth login handler, which is given the whole configuration, as are custom handlers. */
    private static final String HANDED_ON = """
            sasl.login.connect.timeout.ms sasl.login.read.timeout.ms
            sasl.oauthbearer.allow.unverified.audience sasl.oauthbearer.allow.unverified.issuer
            sasl.oauthbearer.assertion.algorithm sasl.oauthbearer.assertion.claim.aud
            sasl.oauthbearer.assertion.claim.exp.seconds sasl.oauthbearer.assertion.claim.iss
            sasl.oauthbearer.assertion.claim.jti.include sasl.oauthbearer.assertion.claim.nbf.seconds
            sasl.oauthbearer.assertion.claim.sub sasl.oauthbearer.assertion.file
            sasl.oauthbearer.assertion.private.key.file sasl.oauthbearer.assertion.private.key.passphrase
            sasl.oauthbearer.assertion.template.file sasl.oauthbearer.client.credentials.client.id
            sasl.oauthbearer.client.credentials.client.secret sasl.oauthbearer.clock.skew.seconds
            sasl.oauthbearer.expected.audience sasl.oauthbearer.expected.issuer sasl.oauthbearer.header.urlencode
            sasl.oauthbearer.jwks.endpoint.refresh.ms sasl.oauthbearer.jwks.endpoint.retry.backoff.max.ms
            sasl.oauthbearer.jwks.endpoint.retry.backoff.ms sasl.oauthbearer.jwks.endpoint.url
            sasl.oauthbearer.jwt.retriever.class sasl.oauthbearer.jwt.validator.class sasl.oauthbearer.scope
            sasl.oauthbearer.scope.claim.name sasl.oauthbearer.sub.claim.name
            """;

    @Test
    void everyKeyIsNamedByTheLibraryOrAccountedForHere() throws Exception {
        String library = classFiles();
        List<String> accountedFor =
                List.of(String.join(" ", PARSED, COMPOSED, HANDED_ON).split("\\s+"));

        assertThat(ProducerConfig.configNames()).containsAll(accountedFor);
        assertThat(ProducerConfig.configNames())
                .filteredOn(key -> !accountedFor.contains(key) && !isConstant(key, library))
                .isEmpty();
    }

    /** A class file holds each string constant once, after its length, and inlines those of other classes. */
    private static boolean isConstant(String key, String classFiles) {
        return classFiles.contains("\0" + (char) key.length() + key);
    }

    private static String classFiles() throws Exception {
        Path root = Path.of(Configs.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        var all = new StringBuilder();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file, ISO_8859_1));
            }
        }
        return all.toString();
    }
}
