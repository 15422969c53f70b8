package dev.waybill.acceptance.security;

import static dev.waybill.acceptance.security.Identity.KEY_PASSWORD;
import static dev.waybill.acceptance.security.Identity.STORE_PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.acceptance.security.SecureCluster.Listener;
import dev.waybill.acceptance.support.LogCapture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.bouncycastle.openssl.PKCS8Generator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest extends SecurityCase {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    private Path directory;

    TlsTest(SecureCluster cluster) {
        super(cluster);
    }

    /** With {@code acks=0}, only an orderly end of the TLS stream keeps the last records from being lost. */
    @ParameterizedTest
    @CsvSource({"TLSv1.2, all", "TLSv1.3, all", "TLSv1.2, 0", "TLSv1.3, 0"})
    void largeBatchesArriveIntact(String version, String acks) throws Exception {
        Map<String, Object> settings = cluster.settings(Listener.TLS);
        settings.put("ssl.enabled.protocols", version);
        settings.put("acks", acks);
        List<String> values =
                IntStream.range(0, 300).mapToObj(i -> (i + " ").repeat(3 * i)).toList();
        createTopic();

        try (Producer<String, String> producer = producer(settings)) {
            values.forEach(value -> producer.send(new ProducerRecord<>(topic, value)));
        }

        await().atMost(PATIENCE).until(() -> stored().equals(values));
    }

    @ParameterizedTest
    @CsvSource({"JKS, TLSv1.2", "PKCS12, TLSv1.3"})
    void mutualTlsWithStoreFiles(String type, String version) throws Exception {
        Map<String, Object> settings = withStoreFiles(type, cluster.authority.issueClient("EC"));
        settings.put("ssl.enabled.protocols", version);

        assertDelivers(settings);
    }

    @Test
    void mutualTlsWithInlinePemOnOneLine() throws Exception {
        Identity client = cluster.authority.issueClient("EC");
        Map<String, Object> settings = cluster.settings(Listener.MUTUAL);
        settings.put("ssl.keystore.type", "PEM");
        settings.put("ssl.keystore.key", client.keyPem().replace('\n', ' '));
        settings.put("ssl.keystore.certificate.chain", client.certificatePem().replace('\n', ' '));

        assertDelivers(settings);
    }

    @ParameterizedTest
    @CsvSource({"RSA, AES", "EC, 3DES"})
    void mutualTlsWithPemFilesAndAnEncryptedKey(String algorithm, String cipher) throws Exception {
        Identity client = cluster.authority.issueClient(algorithm);
        String key = client.encryptedKeyPem(
                cipher.equals("AES") ? PKCS8Generator.AES_256_CBC : PKCS8Generator.PBE_SHA1_3DES);
        Map<String, Object> settings = withPemFiles("Bag Attributes\n" + client.certificatePem() + key);
        settings.put("ssl.key.password", KEY_PASSWORD);

        assertDelivers(settings);
    }

    @Test
    void storesReplacedOnDiskServeNewConnectionsAndBrokenOnesAreIgnored() throws Exception {
        Identity stranger = Identity.authority("Stranger");
        Map<String, Object> settings = withStoreFiles("JKS", stranger.issueClient("EC"));
        settings.put("connections.max.idle.ms", 300);
        stranger.writeTrustStore("JKS", directory.resolve("trust"));
        createTopic();

        try (LogCapture log = LogCapture.start();
                Producer<String, String> producer = producer(settings)) {
            assertSendFails(producer).hasMessageContaining("not trusted");

            cluster.authority.writeTrustStore("JKS", directory.resolve("trust"));
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertSendFails(producer).hasMessageContaining("client certificate"));

            cluster.authority.issueClient("EC").writeKeyStore("JKS", directory.resolve("keys"));
            await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> send(producer, "renewed"));

            Files.writeString(directory.resolve("keys"), "half written");
            await().atMost(PATIENCE).until(() -> metric(producer, "connection-count") == 0);
            send(producer, "still trusted");
            assertThat(log.warnings(directory.resolve("keys") + ": it is not a JKS store"))
                    .isNotEmpty();
        }
        assertThat(stored()).containsExactly("renewed", "still trusted");
    }

    @Test
    void theHostNameIsVerifiedUnlessThatIsTurnedOff() throws Exception {
        Map<String, Object> settings = cluster.settings(Listener.OTHER_HOST);
        assertHandshakeFails(settings, "not for the host name 127.0.0.1", "ssl.endpoint.identification.algorithm");

        settings.put("ssl.endpoint.identification.algorithm", "");
        assertDelivers(settings);
    }

    @Test
    void anUntrustedCertificate() throws Exception {
        Map<String, Object> settings = cluster.settings(Listener.TLS);
        settings.remove("ssl.truststore.certificates");

        assertHandshakeFails(settings, "not trusted", "ssl.truststore.location");
    }

    @Test
    void anExpiredCertificate() throws Exception {
        assertHandshakeFails(cluster.settings(Listener.EXPIRED), "certificate has expired");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void aMissingOrExpiredClientCertificate(String version) throws Exception {
        Identity expired = cluster.authority.issue(SecureCluster.LOOPBACK, Duration.ofDays(-1));
        for (Map<String, Object> settings :
                List.of(cluster.settings(Listener.MUTUAL), withPemFiles(expired.keyPem() + expired.certificatePem()))) {
            settings.put("ssl.enabled.protocols", version);

            assertHandshakeFails(settings, "client certificate", "ssl.keystore.location");
        }
    }

    @ParameterizedTest
    @CsvSource({"ssl.enabled.protocols, TLSv1.2", "ssl.protocol, TLSv1.3"})
    void noCommonVersionOrCipher(String setting, String value) throws Exception {
        Map<String, Object> settings = cluster.settings(Listener.TLS_1_3_ONLY);
        settings.put(setting, value);
        settings.put("ssl.cipher.suites", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256");

        assertHandshakeFails(settings, "ssl.enabled.protocols", "ssl.cipher.suites");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ssl.keystore.password            | hunter2-wrong | ssl.keystore.password is wrong
            ssl.keystore.password            |               | needs ssl.keystore.password
            ssl.key.password                 | hunter2-wrong | check ssl.key.password
            ssl.truststore.password          | hunter2-wrong | ssl.truststore.password is wrong
            ssl.truststore.password          |               | set ssl.truststore.password
            ssl.truststore.location          | absent.p12    | absent.p12: there is no such file
            ssl.truststore.certificates      | text          | set ssl.truststore.type=PEM
            ssl.keystore.key                 | hunter2       | must be set together
            ssl.keystore.type                | PEM           | PEM has no store password
            ssl.keystore.type                | UNHEARD       | UNHEARD
            ssl.cipher.suites                | UNHEARD       | ssl.cipher.suites
            ssl.enabled.protocols            | UNHEARD       | ssl.enabled.protocols
            ssl.protocol                     | UNHEARD       | ssl.protocol
            ssl.provider                     | UNHEARD       | ssl.provider
            ssl.keymanager.algorithm         | UNHEARD       | ssl.keymanager.algorithm
            ssl.trustmanager.algorithm       | UNHEARD       | ssl.trustmanager.algorithm
            ssl.secure.random.implementation | UNHEARD       | ssl.secure.random.implementation
            ssl.engine.factory.class         | java.io.File  | does not implement
            """)
    void aBadSettingFailsConstruction(String setting, String value, String complaint) throws Exception {
        Map<String, Object> settings = withStoreFiles("PKCS12", cluster.authority.issueClient("EC"));
        settings.compute(setting, (name, old) -> value);

        assertConstructionFails(settings).isInstanceOf(ConfigException.class).hasMessageContaining(complaint);
    }

    @Test
    void aPemKeyThatCannotBeUsedSaysWhy() throws Exception {
        Identity client = cluster.authority.issueClient("EC");
        String certificate = client.certificatePem();
        Map<String, Object> encrypted = withPemFiles(certificate + client.encryptedKeyPem(PKCS8Generator.AES_256_CBC));
        assertConstructionFails(encrypted).hasMessageContaining("set ssl.key.password");

        encrypted.put("ssl.key.password", Secrets.of("wrong"));
        assertConstructionFails(encrypted).hasMessageContaining("ssl.key.password does not decrypt");

        assertConstructionFails(withPemFiles(certificate + client.traditionalKeyPem()))
                .hasMessageContaining("openssl pkcs8 -topk8");
        assertConstructionFails(withPemFiles(certificate)).hasMessageContaining("one PEM private key, and holds 0");
        assertConstructionFails(withPemFiles(client.keyPem())).hasMessageContaining("no PEM certificate");
    }

    private void assertHandshakeFails(Map<String, Object> settings, String... message) {
        assertSendFails(settings)
                .isInstanceOf(SslAuthenticationException.class)
                .hasMessageContaining(settings.get("bootstrap.servers").toString())
                .hasMessageContainingAll(message);
    }

    private Map<String, Object> withStoreFiles(String type, Identity client) throws Exception {
        Map<String, Object> settings = cluster.settings(Listener.MUTUAL);
        settings.remove("ssl.truststore.certificates");
        settings.put("ssl.truststore.type", type);
        settings.put("ssl.truststore.location", cluster.authority.writeTrustStore(type, directory.resolve("trust")));
        settings.put("ssl.truststore.password", STORE_PASSWORD);
        settings.put("ssl.keystore.type", type);
        settings.put("ssl.keystore.location", client.writeKeyStore(type, directory.resolve("keys")));
        settings.put("ssl.keystore.password", STORE_PASSWORD);
        settings.put("ssl.key.password", KEY_PASSWORD);
        return settings;
    }

    /** The trust file is a bundle, saved on Windows. */
    private Map<String, Object> withPemFiles(String keyFile) throws Exception {
        String bundle = Identity.authority("Stranger").certificatePem() + cluster.authority.certificatePem();
        Path trust = Files.writeString(directory.resolve("trust.pem"), bundle.replace("\n", "\r\n"));
        Path keys = Files.writeString(directory.resolve("keys.pem"), keyFile);
        Map<String, Object> settings = cluster.settings(Listener.MUTUAL);
        settings.remove("ssl.truststore.certificates");
        settings.put("ssl.truststore.location", trust.toString());
        settings.put("ssl.keystore.type", "PEM");
        settings.put("ssl.keystore.location", keys.toString());
        return settings;
    }
}
