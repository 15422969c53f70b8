package dev.waybill.cli.produce;

import static dev.waybill.cli.produce.Loads.committed;
import static dev.waybill.cli.produce.Loads.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.support.Run;
import dev.waybill.cli.support.SharedKafka;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.standin.StandInRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Runs the recipes of {@code docs/cli.md} as they are written there, but for addresses, folders and the topic's name.
 * Each test's display name is its recipe's title.
 */
@Execution(ExecutionMode.CONCURRENT)
class RecipesTest {
    private static final Pattern SECTION = Pattern.compile("(?s)### ([^\n]+)\n+```sh\nwaybill produce (.*?)\n```");
    private static final Pattern TABLE_ROW = Pattern.compile("(?m)^\\| (.+) \\| `(.+)` \\|$");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|([^\\s\\\\]\\S*)");
    private static final String ITEM = """
            {"type": "record", "name": "Item", "fields": [
              {"name": "sku", "type": "string"}, {"name": "stock", "type": ["null", "int"]}]}""";

    @TempDir
    Path folder;

    private final Map<String, String> variables = new HashMap<>();
    private final Map<String, String> addresses = new HashMap<>();
    private String title;
    private String topic;

    @BeforeEach
    void prepare(TestInfo test) {
        title = test.getDisplayName();
        topic = SharedKafka.newTopic(1);
        addresses.put("kafka:9092", SharedKafka.address());
    }

    @Test
    void everyRecipeHasATest() throws IOException {
        assertThat(Stream.of(RecipesTest.class.getDeclaredMethods())
                        .filter(method -> method.isAnnotationPresent(DisplayName.class))
                        .map(method -> method.getAnnotation(DisplayName.class).value()))
                .containsExactlyInAnyOrderElementsOf(recipes().keySet());
    }

    @Test
    @DisplayName("A CSV export into an Avro topic, exactly once")
    void csvToAvro() throws IOException {
        try (StandInRegistry registry = new StandInRegistry()) {
            addresses.put("http://registry:8081", registry.url());
            registry.register(topic + "-value", "AVRO", ITEM);
            write("items.csv", "\ufeffSKU;Stock\r\n007;12\r\n");
            run(0, "");
            write("items.csv", "\ufeffSKU;Stock\r\n007;12\r\n008;\r\n");
            run(0, "");
        }
        var reader = new GenericDatumReader<>(new Schema.Parser().parse(ITEM));
        List<String> decoded = new ArrayList<>();
        for (var record : SharedKafka.get().readCommitted(topic)) {
            byte[] value = record.value();
            assertThat(value).startsWith(0, 0, 0, 0, 1);
            decoded.add(new String(record.key(), UTF_8) + " "
                    + reader.read(null, DecoderFactory.get().binaryDecoder(value, 5, value.length - 5, null)));
        }
        assertThat(decoded)
                .containsExactly("007 {\"sku\": \"007\", \"stock\": 12}", "008 {\"sku\": \"008\", \"stock\": null}");
    }

    @Test
    @DisplayName("A JSON array, keyed by a nested field")
    void jsonArray() throws IOException {
        write("orders.json", "[\n  {\n    \"customer\": {\"id\": 42},\n    \"total\": 19.90\n  }\n]\n");
        run(0, "");
        assertStored("42={\"customer\":{\"id\":42},\"total\":19.90}");
    }

    @Test
    @DisplayName("Following a log file through an outage")
    void followIntoASpool() throws IOException {
        Path spool = folder.resolve("spool");
        addresses.put("/var/spool/app-log", spool.toString());
        Path log = write("app.log", "before\n");
        // Without a spool, this outage would soon end the load.
        Run run = Run.start(
                InputStream.nullInputStream(), arguments(title, "-Xclient.id=" + topic, "--max-block-ms=1000"));
        eventually().until(() -> committed(topic).size() == 1);
        try (Fault outage = SharedKafka.get().proxy().client(topic).refuse()) {
            Files.writeString(log, "during\n", StandardOpenOption.APPEND);
            Files.move(log, folder.resolve("app.log.1"));
            write("app.log", "rotated\n");
            outage.awaitHit();
            eventually()
                    .until(() -> run.err().contains("still trying")
                            && Run.waybill("spool", "export", spool.toString())
                                    .out()
                                    .contains("rotated"));
            Files.delete(folder.resolve("app.log.1"));
            assertThat(committed(topic)).containsExactly("before");
        }
        eventually().until(() -> committed(topic).contains("rotated"));
        run.signal(ExitStatus.TERMINATED);

        assertThat(run.status()).as("%s", run).isEqualTo(143);
        assertThat(run.out()).contains("3 written, 0 not written, 0 unknown, 0 still on disk");
        assertThat(committed(topic)).containsExactly("before", "during", "rotated");
    }

    @Test
    @DisplayName("Following a log file through restarts, exactly once")
    void follow() throws IOException {
        Path log = write("app.log", "before\n");
        Run run = Run.start(InputStream.nullInputStream(), arguments(title, "-X", "client.id=" + topic));
        eventually().until(() -> committed(topic).size() == 1);

        try (Fault outage =
                SharedKafka.get().proxy().client(topic).api(Api.PRODUCE).dropReply()) {
            Files.writeString(log, "during\n", StandardOpenOption.APPEND);
            outage.awaitHits(2);
            Files.move(log, folder.resolve("app.log.1"));
            write("app.log", "rotated\n");
        }
        eventually().until(() -> committed(topic).contains("rotated"));
        run.signal(ExitStatus.TERMINATED);

        assertThat(run.status()).as("%s", run).isEqualTo(143);
        assertThat(committed(topic)).containsExactly("before", "during", "rotated");
    }

    @Test
    @DisplayName("Type records, or pipe them in")
    void standardInput() throws IOException {
        run(0, "a\nb\n");
        assertStored("null=a", "null=b");
    }

    @Test
    @DisplayName("Load `key TAB value` lines")
    void keyedLines() throws IOException {
        write("prices.tsv", "a\t1\t2\n");
        run(0, "");
        assertStored("a=1\t2");
    }

    @Test
    @DisplayName("Load JSON lines, keyed by a member")
    void jsonLines() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("orders.jsonl.gz")))) {
            out.write("{\"order_id\": 7}\n".getBytes(UTF_8));
        }
        run(0, "");
        assertStored("7={\"order_id\": 7}");
    }

    @Test
    @DisplayName("Load a spreadsheet, all or nothing")
    void spreadsheet() throws IOException {
        write("items.csv", "sku,name\n1,lost\n2\n");
        run(1, "");
        write("items.csv", "sku,name\n1,pen\n");
        run(0, "");
        assertStored("1={\"sku\":\"1\",\"name\":\"pen\"}");
    }

    @Test
    @DisplayName("Load a database dump as typed JSON")
    void dump() throws IOException {
        write("parts.tsv", "1\t12\" ruler\t1.50\n2\t\"odd\t\\N\n");
        run(0, "");
        assertStored(
                "null={\"id\":1,\"name\":\"12\\\" ruler\",\"price\":1.50}",
                "null={\"id\":2,\"name\":\"\\\"odd\",\"price\":null}");
    }

    @Test
    @DisplayName("Take the time and a header from fields")
    void fields() throws IOException {
        write("readings.csv", "at,site\n2024-01-01 00:00,north\n");
        run(0, "");
        var record = SharedKafka.get().read(topic).get(0);
        assertThat(record.timestamp())
                .isEqualTo(Instant.parse("2023-12-31T23:00:00Z").toEpochMilli());
        assertThat(record.headers().lastHeader("site").value()).asString(UTF_8).isEqualTo("north");
    }

    @Test
    @DisplayName("Check a file against a schema, and send nothing")
    void dryRun() throws IOException {
        write("item.avsc", ITEM);
        write("items.csv", "sku,stock\n1,2\n2,many\n");
        assertThat(run(1, "").out()).contains("1 would be sent, 1 would not", "at line 3", "stock");
    }

    @Test
    @DisplayName("Register a Protobuf schema and send by it")
    void protobuf() throws IOException {
        write("order.proto", "syntax = \"proto3\"; message Order { int32 id = 1; }");
        write("orders.jsonl", "{\"id\": 7}\n");
        try (StandInRegistry registry = new StandInRegistry()) {
            addresses.put("http://registry:8081", registry.url());
            run(0, "");
            assertThat(registry.subjects()).containsExactly(topic + "-value");
        }
        assertStored("null=\0\0\0\0\1\0\10\7");
    }

    @Test
    @DisplayName("Load a large file exactly once, through crashes")
    void resume() throws IOException {
        Files.write(folder.resolve("events.jsonl.zst"), Zstd.compress("a\nb\n".getBytes(UTF_8)));
        run(0, "");
        assertThat(run(0, "").out()).contains("earlier runs wrote 2");
        assertStored("null=a", "null=b");
    }

    @Test
    @DisplayName("Keep what fails")
    void rejects() throws IOException {
        topic = SharedKafka.newTopic(1, Map.of("cleanup.policy", "compact"));
        write("events.txt", "keyless\n");
        run(1, "");
        assertThat(folder.resolve("failed.jsonl")).content().contains("\"NOT_WRITTEN\"", "\"value\":\"keyless\"");
    }

    @Test
    @DisplayName("Send that again")
    void replay() throws IOException {
        write("events.txt", "a\n");
        try (Fault lost =
                SharedKafka.get().proxy().client(topic).api(Api.PRODUCE).dropRequest()) {
            Run.waybill(arguments("Keep what fails", "-Xclient.id=" + topic, "-Xretries=0"));
            assertThat(lost.hits()).isPositive();
        }
        run(0, "");
        assertStored("null=a");
    }

    @Test
    @DisplayName("Load what `kcat -C -J -e` dumped")
    void kcatDump() throws IOException {
        write("dump.jsonl", "{\"topic\":\"old\",\"partition\":0,\"offset\":5,\"key\":\"k\",\"payload\":\"v\"}\n");
        run(0, "");
        assertStored("k=v");
    }

    @Test
    @DisplayName("Send a file as one record")
    void wholeFile() throws IOException {
        write("logo.png", "PNG\r\n\32\n");
        run(0, "");
        assertStored("logo=PNG\r\n\32\n");
    }

    @Test
    @DisplayName("Delete the keys listed as `key:` lines")
    void tombstones() throws IOException {
        write("keys.txt", "a:\n");
        run(0, "");
        assertThat(SharedKafka.get().read(topic).get(0).value()).isNull();
        assertStored("a=null");
    }

    @Test
    @DisplayName("Trickle test data")
    void rate() throws IOException {
        write("clicks.txt", "a\nb\n");
        run(0, "");
        assertStored("null=a", "null=b");
    }

    @Test
    @DisplayName("Use an application's settings, such as its [login](security.md)")
    void configFile() throws IOException {
        write("client.properties", "acks=0\n");
        assertThat(run(0, "a\n").out()).contains("unconfirmed: acks=0");
        assertStored("null=a");
    }

    @Test
    @DisplayName("Use a saved profile")
    void profile() throws IOException {
        Files.createDirectory(folder.resolve("waybill"));
        write("waybill/staging.properties", "acks=0\n");
        variables.put("XDG_CONFIG_HOME", folder.toString());
        assertThat(run(0, "a\n").out()).contains("unconfirmed: acks=0");
        assertStored("null=a");
    }

    /** By title, the flags after {@code waybill produce}. */
    private static Map<String, String> recipes() throws IOException {
        String manual = Files.readString(Path.of("../docs/cli.md"));
        int start = manual.indexOf("\n## Recipes");
        String chapter = manual.substring(start, manual.indexOf("\n## ", start + 1));
        Map<String, String> recipes = new HashMap<>();
        SECTION.matcher(chapter).results().forEach(found -> recipes.put(found.group(1), found.group(2)));
        TABLE_ROW
                .matcher(chapter)
                .results()
                .filter(found -> !found.group(1).equals("Job"))
                .forEach(found -> recipes.put(found.group(1), "-b kafka:9092 " + found.group(2)));
        return recipes;
    }

    private String[] arguments(String recipe, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("produce"));
        for (Matcher words = WORD.matcher(recipes().get(recipe)); words.find(); ) {
            String word = words.group(1) == null ? words.group(2) : words.group(1);
            if (arguments.get(arguments.size() - 1).equals("-t")) {
                arguments.add(topic);
            } else if (word.matches("[a-z]+(\\.[a-z]+)+")) {
                arguments.add(folder.resolve(word).toString());
            } else {
                arguments.add(addresses.getOrDefault(word, word));
            }
        }
        arguments.addAll(List.of(more));
        return arguments.toArray(String[]::new);
    }

    private Run run(int status, String input) throws IOException {
        Run run = Run.with(variables, input, arguments(title));
        assertThat(run.status()).as("%s", run).isEqualTo(status);
        return run;
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private void assertStored(String... keysAndValues) {
        eventually()
                .untilAsserted(() -> assertThat(SharedKafka.get().readCommitted(topic))
                        .extracting(record -> text(record.key()) + "=" + text(record.value()))
                        .containsExactly(keysAndValues));
    }

    private static String text(byte[] bytes) {
        return bytes == null ? "null" : new String(bytes, UTF_8);
    }
}
