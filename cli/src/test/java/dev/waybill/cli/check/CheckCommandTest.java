package dev.waybill.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.cli.support.Run;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.oauthbearer.JwtValidator;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.internals.unsecured.OAuthBearerUnsecuredJws;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    private static final String PASSWORD = "open-sesame";

    /** For a check that will meet silence, so that the test does not wait long for it. */
    private static final String IMPATIENT = "--timeout-ms=1500";

    private static Sandbox kafka;
    private static Path keys;

    private static final String OAUTH_MODULE =
            "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required";

    @BeforeAll
    static void startBrokerWithTlsLoginAndRights(@TempDir Path folder) throws Exception {
        keys = folder.resolve("broker.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(keytool, "-keystore", keys.toString(), "-storepass", PASSWORD));
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:127.0.0.1"));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();

        kafka = Sandbox.builder()
                .proxied()
                .listener("secure", SecurityProtocol.SASL_SSL)
                .scramUser("shop", PASSWORD)
                .listener("tokens", SecurityProtocol.SASL_PLAINTEXT)
                .setting("listener.name.tokens.sasl.enabled.mechanisms", "OAUTHBEARER")
                .setting(
                        "listener.name.tokens.oauthbearer.sasl.jaas.config",
                        OAUTH_MODULE + " unsecuredLoginStringClaim_sub=broker;")
                .settings(Map.of(
                        "listener.name.secure.ssl.keystore.location", keys.toString(),
                        "listener.name.secure.ssl.keystore.password", PASSWORD,
                        "listener.name.secure.sasl.enabled.mechanisms", "SCRAM-SHA-256",
                        "listener.name.secure.scram-sha-256.sasl.jaas.config",
                                "org.apache.kafka.common.security.scram.ScramLoginModule required;",
                        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users", "User:ANONYMOUS"))
                .start();
        kafka.createTopic("prices", 2, 1);
    }

    @AfterAll
    static void stopBroker() {
        kafka.close();
    }

    @Test
    void aSoundTopicIsAcceptedAndGetsNoRecord() {
        Run run = check(kafka.bootstrapServers(), "prices");

        assertThat(run.status()).as("%s", run).isZero();
        assertThat(run.out())
                .containsPattern("ok +broker 1 +" + kafka.address(1))
                .containsPattern("1 +1 +1 of 1 +1 +0 +accepted")
                .contains("Give the topic 3 replicas")
                .endsWith("A write would be accepted now.\n");
        assertThat(kafka.read("prices")).isEmpty();
    }

    @Test
    void jsonShowsThatTheBrokerLowersTheMinimum() throws Exception {
        kafka.createTopic("lowered", 1, 1, Map.of("min.insync.replicas", "2"));

        JsonNode report = new ObjectMapper()
                .readTree(check(kafka.bootstrapServers(), "lowered", "--json").out());

        assertThat(report.get("accepted").asBoolean()).isTrue();
        assertThat(report.get("min_insync_replicas").asInt()).isEqualTo(2);
        assertThat(report.at("/partitions/0/copies").asInt()).isEqualTo(1);
        assertThat(report.at("/advice/0").asText()).contains("silently lower it");
    }

    @Test
    void theProducersOwnMinimumCounts() {
        Run run = check(kafka.bootstrapServers(), "prices", "-X", "waybill.min.copies=2");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("below waybill.min.copies");
    }

    @Test
    void aMisspeltSettingIsPointedOut() {
        assertThat(check(kafka.bootstrapServers(), "prices", "-X", "ack=1").err())
                .contains("ack is not a producer setting");
    }

    @Test
    void aMissingTopicIsNeverCreated() throws Exception {
        Run creating = check(kafka.bootstrapServers(), "absent");
        Run notCreating = check(kafka.bootstrapServers(), "absent", "-X", "waybill.create.topics=false");

        assertThat(creating.status()).as("%s", creating).isZero();
        assertThat(creating.out()).contains("the first write would create it");
        assertThat(notCreating.status()).isEqualTo(1);
        assertThat(notCreating.out()).containsPattern("FAILED +topic +absent does not exist");
        assertThat(kafka.admin().listTopics().names().get()).doesNotContain("absent");
    }

    @Test
    void aNameThatCannotBeLookedUpIsNamedAndOneGoodAddressIsEnough() {
        String unknown = "[::zz]:9092"; // Fails without a question to any name server.
        Run alone = check(unknown, "prices");
        Run beside = check(unknown + "," + kafka.bootstrapServers(), "prices");

        assertThat(alone.status()).isEqualTo(1);
        assertThat(alone.out()).containsPattern("FAILED +lookup +::zz");
        assertThat(beside.status()).as("%s", beside).isZero();
    }

    @Test
    void aRefusedConnectionIsNamed() {
        Fault closed = kafka.proxy().refuse();
        try (closed) {
            Run run = check(kafka.bootstrapServers(), "prices");

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.out()).containsPattern("FAILED +connect +" + kafka.address(1) + ": Connection refused");
        }
    }

    @Test
    void aDeadAdvertisedAddressIsNamedThoughTheFirstAddressWorks() throws Exception {
        var broker = new ConfigResource(ConfigResource.Type.BROKER, "1");
        String listeners = Configs.read(kafka.admin(), broker).get("listeners");
        String behindProxy = listeners.replaceFirst(".*CLIENT://([^,]+).*", "$1");
        Fault closed = kafka.proxy().refuse();
        try (closed) {
            Run run = check(behindProxy, "prices", "--timeout-ms=3000");

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.out())
                    .containsPattern("FAILED +broker 1 +advertises " + kafka.address(1) + ": Connection refused")
                    .contains("advertised.listeners");
        }
    }

    @Test
    void plaintextToATlsListenerIsNamed() {
        Run run = check(kafka.bootstrapServers("secure"), "prices", IMPATIENT);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).containsPattern("FAILED +cluster .*TLS").contains("security.protocol (now PLAINTEXT)");
    }

    @Test
    void anUntrustedCertificateIsATlsFailure() {
        Run run = check(
                kafka.bootstrapServers("secure"), "prices", login(PASSWORD).toArray(String[]::new));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).containsPattern("FAILED +tls").contains("ssl.truststore.location");
    }

    @Test
    void aWrongPasswordIsALoginFailureAndIsNotShown() {
        Run run = checkSecurely("prices", "guess-one");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).containsPattern("ok +tls").containsPattern("FAILED +login");
        assertThat(run.toString()).doesNotContain("guess-one", PASSWORD);
    }

    @Test
    void rightsAreNamedOneByOne() throws Exception {
        kafka.createTopic("guarded", 1, 1);
        assertThat(checkSecurely("guarded", PASSWORD).out()).contains("Grant this user Write on topic guarded");

        grant("guarded", AclOperation.DESCRIBE);
        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
            Run run = checkSecurely("guarded", PASSWORD);
            assertThat(run.out()).contains("exists, but this user may not write to it");
            assertThat(run.status()).isEqualTo(1);
        });

        grant("guarded", AclOperation.WRITE);
        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
            Run run = checkSecurely("guarded", PASSWORD);
            assertThat(run.status()).isZero();
            assertThat(run.out())
                    .containsPattern("ok +login +SCRAM-SHA-256")
                    .contains("Grant this user DescribeConfigs");
        });
    }

    @Test
    void unusableSettingsAreWrongUsage() {
        assertThat(check(kafka.bootstrapServers(), "prices", "-X", "acks=2").status())
                .isEqualTo(2);
        assertThat(check("localhost:port", "prices").err()).contains("HOST:PORT");
        assertThat(Run.waybill("check", "-t", "prices").status()).isEqualTo(2);
    }

    @Test
    void aTokenEndpointIsEnoughForTheAdminClientsOfCheckAndResume(@TempDir Path folder) throws Exception {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String claims = "{\"sub\":\"ANONYMOUS\",\"exp\":"
                + Instant.now().plusSeconds(3600).getEpochSecond() + "}";
        String url = Files.writeString(
                        folder.resolve("token"),
                        base64.encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8)) + "."
                                + base64.encodeToString(claims.getBytes(UTF_8)) + ".signature")
                .toUri()
                .toString();
        System.setProperty("org.apache.kafka.sasl.oauthbearer.allowed.urls", url);
        Files.writeString(
                Files.createDirectory(folder.resolve("waybill")).resolve("tokens.properties"),
                String.join(
                        "\n",
                        "bootstrap.servers=" + kafka.bootstrapServers("tokens"),
                        "security.protocol=SASL_PLAINTEXT",
                        "sasl.mechanism=OAUTHBEARER",
                        "sasl.jaas.config=" + OAUTH_MODULE + ";",
                        "sasl.oauthbearer.token.endpoint.url=${env:TOKEN_URL}",
                        "sasl.oauthbearer.jwt.validator.class=" + UnsignedTokens.class.getName()));
        Map<String, String> environment = Map.of("XDG_CONFIG_HOME", folder.toString(), "TOKEN_URL", url);
        kafka.createTopic("by-token", 1, 1);

        Run check = Run.with(environment, "", "check", "--profile=tokens", "-t", "by-token", "--timeout-ms=30000");
        Run load = Run.with(environment, "a\n", "produce", "--profile=tokens", "-t", "by-token", "--resume=r");

        assertThat(check.status()).as("%s", check).isZero();
        assertThat(load.status()).as("%s", load).isZero();
        assertThat(kafka.readCommitted("by-token")).hasSize(1);
    }

    /** Kafka's own check on the client's side wants a signature, and this broker wants none. */
    public static final class UnsignedTokens implements JwtValidator {
        @Override
        public OAuthBearerToken validate(String token) {
            return new OAuthBearerUnsecuredJws(token.substring(0, token.lastIndexOf('.') + 1), "sub", "scope");
        }
    }

    @Test
    void aKcatFileLogsInOverTls(@TempDir Path folder) throws Exception {
        KeyStore store = KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray());
        Path ca = Files.writeString(
                folder.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(store.getCertificate("mykey").getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
        Path kcat = Files.writeString(
                folder.resolve("kcat.conf"),
                "security.protocol=sasl_ssl\nsasl.mechanisms=SCRAM-SHA-256\n" + "sasl.username=shop\nsasl.password="
                        + PASSWORD + "\nssl.ca.location=" + ca);

        Run run = Run.waybill(
                "check", "-b", kafka.bootstrapServers("secure"), "-F", kcat.toString(), "--timeout-ms=30000");

        assertThat(run.out()).as("%s", run).containsPattern("ok +login +SCRAM-SHA-256");
    }

    private static void grant(String topic, AclOperation operation) throws Exception {
        var resource = new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL);
        var entry = new AccessControlEntry("User:shop", "*", operation, AclPermissionType.ALLOW);
        kafka.admin().createAcls(List.of(new AclBinding(resource, entry))).all().get();
    }

    private static Run checkSecurely(String topic, String password) {
        Stream<String> trust = Stream.of("-Xssl.truststore.location=" + keys, "-Xssl.truststore.password=" + PASSWORD);
        String[] flags = Stream.concat(login(password), trust).toArray(String[]::new);
        return check(kafka.bootstrapServers("secure"), topic, flags);
    }

    private static Stream<String> login(String password) {
        return Stream.of(
                "-Xsecurity.protocol=SASL_SSL",
                "-Xsasl.mechanism=SCRAM-SHA-256",
                "-Xsasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required"
                        + " username=\"shop\" password=\"" + password + "\";");
    }

    private static Run check(String servers, String topic, String... flags) {
        List<String> args = new ArrayList<>(List.of("check", "-b", servers, "-t", topic));
        args.addAll(List.of(flags));
        if (args.stream().noneMatch(arg -> arg.startsWith("--timeout-ms"))) {
            args.add("--timeout-ms=30000");
        }
        return Run.waybill(args.toArray(String[]::new));
    }
}
