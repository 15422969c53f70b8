package dev.waybill.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ClientSettingsTest {
    @TempDir
    Path folder;

    @Test
    void flagsWinOverFilesAndEachFileOverTheOneBefore() throws IOException {
        profile("acks=0\nlinger.ms=1\nretries=1\nclient.id=é\nbootstrap.servers=a\n");
        Path kcat = Files.writeString(
                folder.resolve("kcat"), "request.required.acks=1\nqueue.buffering.max.ms=2\nretries=2\n");
        Path config = Files.writeString(folder.resolve("config"), "acks=all\nlinger.ms=3\n");

        assertThat(read(
                        Map.of("WAYBILL_PROFILE", "prod"),
                        "-Xacks=-1",
                        "--command-config=" + config,
                        "-F" + kcat,
                        "-bb"))
                .isEqualTo(Map.of(
                        "acks",
                        "-1",
                        "linger.ms",
                        "3",
                        "retries",
                        "2",
                        "client.id",
                        "é",
                        "bootstrap.servers",
                        "b:9092"));
    }

    @Test
    void librdkafkasOwnDefaultsBecomeValuesThatTheProducerTakes() {
        assertThat(read(Map.of(), "-Xmax.in.flight=1000000", "-Xqueue.buffering.max.ms=0.5"))
                .isEqualTo(Map.of("max.in.flight.requests.per.connection", "5", "linger.ms", "0"));
    }

    @Test
    void aHostWithoutAPortMeans9092() {
        assertThat(read(Map.of(), "-b", "a, b:1,[::1],[::1]:2,SSL://c"))
                .containsEntry("bootstrap.servers", "a:9092,b:1,[::1]:9092,[::1]:2,SSL://c:9092");
    }

    @Test
    void aKcatFileIsTranslatedAndKeepsItsSecretInTheEnvironment() throws IOException {
        Path ca = Files.writeString(folder.resolve("ca.pem"), "the authority");
        Path kcat = Files.writeString(
                folder.resolve("kcat"),
                "\ufeff# prod\r\nmetadata.broker.list = k:1 \r\n"
                        + "security.protocol=sasl_ssl\nsasl.mechanisms=plain\nsasl.username=a\\b\nsasl.password=${env:SECRET}\n"
                        + "ssl.ca.location=" + ca
                        + "\nssl.endpoint.identification.algorithm=none\nmessage.timeout.ms=8000\n");

        assertThat(read(Map.of("SECRET", "$1\"x"), "-F" + kcat))
                .containsEntry("bootstrap.servers", "k:1")
                .containsEntry("sasl.mechanism", "PLAIN")
                .containsEntry(
                        "sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required"
                                + " username=\"a\\\\b\" password=\"$1\\\"x\";")
                .containsEntry("ssl.truststore.certificates", "the authority")
                .containsEntry("ssl.endpoint.identification.algorithm", "")
                .containsEntry("delivery.timeout.ms", "8000");
        assertThat(Run.waybill("check", "-F" + kcat).err()).contains("SECRET, which is not set");
    }

    @Test
    void aProfileMayServeConsumersTooButNotHoldATypo() throws IOException {
        Map<String, String> environment = Map.of("XDG_CONFIG_HOME", folder.toString(), "WAYBILL_PROFILE", "prod");
        assertThat(Run.with(environment, "", "perf", "-tt", "--num-records=1", "--record-size=1", "--throughput=1")
                        .err())
                .contains("WAYBILL_PROFILE", "prod.properties");

        profile("session.timeout.ms=45000\nschema.registry.url=https://registry.invalid\n");
        assertThat(Run.with(environment, "a", "produce", "--dry-run").status()).isZero();
        profile("linger.mss=5\n");
        assertThat(Run.with(environment, "a", "produce", "--dry-run").status()).isEqualTo(2);
    }

    @Test
    void anApplicationsOwnFileMayHoldOtherKeysButNoSerializerThatWouldChangeTheBytes() throws IOException {
        Path config = Files.writeString(
                folder.resolve("config"),
                "my.key=1\nkey.serializer=org.apache.kafka.common.serialization.StringSerializer\n");
        Run run = Run.piping("a", "produce", "--dry-run", "--command-config=" + config);
        assertThat(run.status()).isZero();
        assertThat(run.err()).isEqualTo("warning: my.key is not a producer setting and has no effect\n");

        Files.writeString(config, "key.serializer=org.apache.kafka.common.serialization.LongSerializer\n");
        Run refused = Run.piping("1", "produce", "--dry-run", "--command-config=" + config);
        String advice = "key.serializer=org.apache.kafka.common.serialization.ByteArraySerializer";
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("-X " + advice);
        assertThat(Run.piping("1", "produce", "--dry-run", "--command-config=" + config, "-X", advice)
                        .status())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "socket.keepalive.enable",
                "log_level",
                "enable.ssl.certificate.verification",
                "group.id",
                "bootstrap.controllers"
            })
    void aKeyOfAnotherKafkaClientOnlyGetsAWarning(String key) {
        Run run = Run.piping("a", "produce", "--dry-run", "-X", key + "=false");

        assertThat(run.status()).as("%s", run).isZero();
        assertThat(run.err()).isEqualTo("warning: " + key + " is not a producer setting and has no effect\n");
    }

    @Test
    void anApplicationsOwnFileIsNotReadAsLibrdkafkas() throws IOException {
        Map<String, String> shared = Map.of(
                "allow.auto.create.topics", "false",
                "message.max.bytes", "100",
                "sasl.jaas.config", "the login",
                "sasl.username", "me",
                "ssl.truststore.location", "trust.jks",
                "ssl.ca.location", "elsewhere.pem");
        Path config = Files.write(
                folder.resolve("config"),
                shared.entrySet().stream().map(String::valueOf).toList());

        assertThat(read(Map.of(), "--command-config=" + config)).isEqualTo(shared);
    }

    @Test
    void aPlugInIsShownTheKeysThatItMayRead() {
        String registry = "-Xschema.registry.url=https://registry.invalid";
        String interceptors = "-Xinterceptor.classes=dev.waybill.A, shop.Audit";

        assertThat(read(Map.of(), interceptors, registry)).containsKey("schema.registry.url");
        assertThat(read(Map.of(), "-Xsasl.login.callback.handler.class=shop.Login", "-Xsasl.username=me"))
                .containsEntry("sasl.username", "me");
        Run run = Run.piping("a", "produce", "--dry-run", interceptors, registry, "-Xaudit.topic=t");
        assertThat(run.status()).as("%s", run).isZero();
        assertThat(run.err()).isEmpty();
    }

    private void profile(String text) throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve("waybill")).resolve("prod.properties"), text);
    }

    private Map<String, String> read(Map<String, String> variables, String... flags) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("XDG_CONFIG_HOME", folder.toString());
        return CommandLine.populateCommand(new ClusterOptions(), flags)
                .read(environment, true)
                .producer();
    }
}
