package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Apicurio holds the schemas, and Confluent's JavaScript client decodes what we wrote. Run by {@code -Pregistry}. */
@Timeout(600)
class RealRegistryIT {
    private static final String CLIENT = "@confluentinc/schemaregistry@1.10.1";
    private static final String COMPILER = "@bufbuild/buf@1.76.0";
    private static final String NODE_FOLDER =
            Path.of("target/node").toAbsolutePath().toString();

    private static Process apicurio;
    private static String url;
    private static SchemaRegistry registry;

    @BeforeAll
    static void start() throws Exception {
        run(List.of(
                "npm",
                "install",
                "--no-package-lock",
                "--no-audit",
                "--ignore-scripts",
                "--prefix",
                NODE_FOLDER,
                CLIENT,
                COMPILER));
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String jdk = System.getProperty("registry.jdk", System.getProperty("java.home"));
        apicurio = new ProcessBuilder(
                        Path.of(jdk, "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Dquarkus.http.host=127.0.0.1",
                        "-Dquarkus.http.port=" + port,
                        "-Dquarkus.management.host=127.0.0.1",
                        "-Dquarkus.management.port=0",
                        "-jar",
                        "target/apicurio/quarkus-run.jar")
                .redirectErrorStream(true)
                .redirectOutput(new File("target/apicurio.log"))
                .start();
        url = "http://127.0.0.1:" + port + "/apis/ccompat/v7";
        registry = SchemaRegistry.of(Map.of(SchemaRegistry.URL, url));
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(500))
                .failFast("Apicurio ended; see target/apicurio.log", () -> !apicurio.isAlive())
                .ignoreException(SchemaException.class)
                .untilAsserted(registry::check);
    }

    @AfterAll
    static void stop() throws InterruptedException {
        if (apicurio != null) {
            apicurio.destroyForcibly().waitFor();
        }
    }

    private static List<String> run(List<String> command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(new File("target/node.log"));
        builder.environment().put("NODE_PATH", NODE_FOLDER + "/node_modules");
        Process process = builder.start();
        List<String> lines = process.inputReader(UTF_8).lines().toList();
        assertThat(process.waitFor())
                .as(Files.readString(Path.of("target/node.log")))
                .isZero();
        return lines;
    }

    private static RecordEncoder open(String choice, String subject, Registration registration) throws SchemaException {
        return RecordEncoder.open(registry, SchemaChoice.parse(Encoders.json(choice)), subject, registration);
    }

    @Test
    void confluentsClientReadsWhatWeWrite() throws Exception {
        List<ConfirmedRecord> records = ConfirmedRecord.all();
        List<String> command = new ArrayList<>(List.of("node", "src/test/node/decode.js", url));
        List<String> written = new ArrayList<>();
        for (ConfirmedRecord record : records) {
            byte[] bytes = record.encodeByFile(registry, Registration.REGISTER);
            assertThat(record.encodeByFile(registry, Registration.LOOK_UP)).isEqualTo(bytes);
            for (String choice :
                    List.of("latest", "id:" + ByteBuffer.wrap(bytes).getInt(1), record.subject() + "@1")) {
                assertThat(record.encode(registry, choice, Registration.LOOK_UP))
                        .as(choice)
                        .isEqualTo(bytes);
            }
            command.add(record.schema().replaceFirst(".*\\.", "") + ":"
                    + HexFormat.of().formatHex(bytes));
            written.add(Encoders.hex(bytes));
        }

        List<String> decoded = run(command);

        assertThat(decoded).hasSameSizeAs(records);
        for (int i = 0; i < records.size(); i++) {
            assertThat(ConfirmedRecord.JSON.readTree(decoded.get(i)))
                    .isEqualTo(records.get(i).line().get("decoded"));
        }
        assertThat(written)
                .isEqualTo(records.stream()
                        .map(record -> record.line().get("hex").asText())
                        .toList());
    }

    @Test
    void registersOnlyOnRequestAndFindsASchemaInAnotherLayout() throws Exception {
        String schema = "{'type':'record','name':'R','fields':[{'name':'a','type':'int'}]}";

        assertThat(open(schema, "a b", Registration.DRY_RUN).id()).isEmpty();
        assertThatThrownBy(() -> open(schema, "a b", Registration.LOOK_UP)).hasMessageContaining("is not registered");
        assertThat(registry.describeLatest("a b")).isEmpty();

        int id = open(schema, "a b", Registration.REGISTER).id().orElseThrow();

        assertThat(open(schema.replace(",", ",\n "), "a b", Registration.LOOK_UP)
                        .id())
                .hasValue(id);
        assertThatThrownBy(() -> open(schema.replace("int", "long"), "a b", Registration.LOOK_UP))
                .hasMessageContaining("is not registered");
        assertThatThrownBy(() -> open("a b@9", "", Registration.LOOK_UP)).hasMessageContaining("whose newest is 1");
    }

    @Test
    void aSchemaThatDiffersInAScaleIsAnother() throws Exception {
        String schema = "{'type':'record','name':'D','fields':[{'name':'a','type':"
                + "{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}}]}";
        open(schema, "scaled", Registration.REGISTER);

        assertThatThrownBy(() -> open(schema.replace(":2", ":3"), "scaled", Registration.LOOK_UP))
                .hasMessageContaining("is not registered");
    }

    @Test
    void saysWhatIsMissing() {
        assertThatThrownBy(() -> open("id:99999", "", Registration.LOOK_UP))
                .hasMessageContaining("no schema with the id");
        assertThatThrownBy(() -> open("latest", "none", Registration.LOOK_UP)).hasMessageContaining("no subject none");
        assertThatThrownBy(() -> SchemaRegistry.of(Map.of(SchemaRegistry.URL, url.replace("/apis/ccompat/v7", "")))
                        .check())
                .hasMessageContaining("ends in /apis/ccompat/v7");
    }
}
