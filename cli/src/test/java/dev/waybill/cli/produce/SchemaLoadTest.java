package dev.waybill.cli.produce;

import static dev.waybill.cli.produce.Loads.eventually;
import static dev.waybill.cli.produce.Loads.into;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.support.Run;
import dev.waybill.cli.support.SharedKafka;
import dev.waybill.standin.StandInRegistry;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From the command line to the topic. The expected bytes are worked out from each format's specification. */
@Execution(ExecutionMode.CONCURRENT)
class SchemaLoadTest {
    private static final String ITEM = """
            {"type": "record", "name": "Item", "fields": [
              {"name": "id", "type": "long"}, {"name": "note", "type": ["null", "string"], "default": null}]}""";

    /** Schema 1; 7 in zigzag; the union's second branch; the two bytes of "hi". */
    private static final String ITEM_7_HI = "0000000001" + "0e" + "02" + "046869";

    @TempDir
    Path folder;

    private StandInRegistry registry;
    private String topic;

    @BeforeEach
    void start() throws IOException {
        registry = new StandInRegistry();
        topic = SharedKafka.newTopic(1);
    }

    @AfterEach
    void stop() {
        registry.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lines | {"note": "hi", "id": 7}
            json  | [{"id": 7,~  "note": {"string": "hi"}}]
            jsonl | {"value": {"id": 7, "note": "hi"}}
            csv   | ID;Note~7;hi
            tsv   | id\tnote~7\thi
            """)
    void everyFormatGivesTheSameRecord(String format, String input) {
        registry.register(topic + "-value", "AVRO", ITEM);

        Run run = load(input.replace('~', '\n'), "--format", format, "--value-schema", "latest");

        assertThat(run.status()).as("%s", run).isZero();
        assertThat(run.err()).contains("Values: Avro schema 1 (" + topic + "-value, version 1)");
        assertThat(stored()).containsExactly("null " + ITEM_7_HI);
    }

    @Test
    void protobufAndJsonSchemaAreFramedAndANullStaysATombstone() {
        registry.register("keys", "JSON", "{\"type\": \"integer\"}");
        registry.register("shop", "PROTOBUF", "syntax = \"proto3\"; message A {} message B { int32 id = 1; }");

        Run run = load(
                "7:{\"id\": 7}\n8:\n", "-K:", "-Z", "--key-schema=keys@1", "--value-schema=id:2", "--value-message=B");

        assertThat(run.status()).as("%s", run).isZero();
        assertThat(stored()).containsExactly("000000000137 0000000002" + "0202" + "0807", "000000000138 null");
    }

    @Test
    void aFileIsRegisteredOnlyOnRequestAndNeverByADryRun() throws IOException {
        String file = itemFile();
        String line = "{\"id\": 7, \"note\": \"hi\"}\n";

        Run unasked = load(line, file);
        Run dry = load(line + "{}\n", file, "--register", "--dry-run");
        Run offline = Run.piping(line, "produce", "--dry-run", file);

        assertThat(unasked.status()).isEqualTo(2);
        assertThat(unasked.err()).contains("--register registers it");
        assertThat(dry.out()).contains("1 would be sent, 1 would not", "missing field: id");
        assertThat(offline.status()).as("%s", offline).isZero();
        assertThat(registry.subjects()).isEmpty();

        assertThat(load(line, file, "--register").status()).isZero();
        assertThat(registry.subjects()).containsExactly(topic + "-value");
        assertThat(stored()).containsExactly("null " + ITEM_7_HI);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--key-field=sku", "--csv-types=sku:long", "-Xacks=most", "--rejects=/no/such/folder/rejects"})
    void aUsageErrorRegistersNothing(String mistake) throws IOException {
        Run run = load("id,note\n7,hi\n", "--format=csv", itemFile(), "--register", mistake);

        assertThat(run.status()).as("%s", run).isEqualTo(2);
        assertThat(registry.subjects()).isEmpty();
    }

    @Test
    void aResumeThatIsRefusedRegistersNothing() throws IOException {
        assertThat(Run.piping("{\"id\": 1}\n", into(topic, "--resume", topic)).status())
                .isZero();

        Run changed = load("{\"id\": 2}\n{\"id\": 3}\n", itemFile(), "--register", "--resume", topic);

        assertThat(changed.status()).as("%s", changed).isEqualTo(2);
        assertThat(registry.subjects()).isEmpty();
    }

    @Test
    void aRegistryThatFailsBeforeRegisteringLeavesTheFirstLineUnread() throws IOException {
        String[] command = into(topic, "--schema-registry", registry.url(), itemFile(), "--register");
        Run run;
        try (PipedOutputStream pipe = new PipedOutputStream()) {
            run = Run.start(new PipedInputStream(pipe), command);
            eventually().until(() -> registry.requests().size() == 2);
            registry.answerWith(503, "");
            pipe.write("{\"id\": 7}\n".getBytes(UTF_8));
        }

        assertThat(run.status()).as("%s", run).isEqualTo(1);
        assertThat(run.out()).contains("0 written, 0 not written", "HTTP 503", "reading stopped at line 1");
        assertThat(stored()).isEmpty();
    }

    @Test
    void emptyInputStillRegisters() throws IOException {
        assertThat(load("", itemFile(), "--register").status()).isZero();
        assertThat(registry.subjects()).containsExactly(topic + "-value");
    }

    @Test
    void aRecordThatDoesNotFitIsNamedAndKeptAsItWasWritten() throws IOException {
        registry.register(topic + "-value", "AVRO", ITEM);
        Path rejects = folder.resolve("rejects");
        String misfit = "{\"id\": \"seven\"}";

        Run run = load(
                misfit + "\n{\"id\": 1, \"nite\": 2}\n{\"id\": 7, \"note\": \"hi\"}\n",
                "--value-schema=latest",
                "--rejects=" + rejects);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out())
                .contains("1 written, 2 not written", "at line 1: wrong value for the schema: id: expected a long")
                .contains("at line 2: field not in the schema: nite");
        assertThat(rejects).content().contains(Base64.getEncoder().encodeToString(misfit.getBytes(UTF_8)));
        assertThat(stored()).containsExactly("null " + ITEM_7_HI);
    }

    @Test
    void aTableOrAnArrayThatIsReadAsLinesGetsItsFormatNamed() {
        registry.register("item", "AVRO", ITEM);

        assertThat(load("id,note\n7,hi\n", "--value-schema=item", "--dry-run").out())
                .contains("--format csv");
        assertThat(load("[{\"id\": 7}]", "--value-schema=item", "--dry-run").out())
                .contains("--format json");
    }

    @Test
    void aRecordThatTheBrokerRefusedIsSavedEncodedAndSentAgainAsAdvised() {
        String compacted = SharedKafka.newTopic(1, Map.of("cleanup.policy", "compact"));
        registry.register("item", "AVRO", ITEM);
        String rejects = folder.resolve("rejects").toString();

        Run keyless = Run.piping(
                "{\"id\": 7, \"note\": \"hi\"}\n",
                into(compacted, "--schema-registry", registry.url(), "--value-schema=item", "--rejects", rejects));
        Run again = Run.waybill(into(topic, "--format=jsonl", rejects));

        assertThat(keyless.out()).contains("--format jsonl can send again", "leave out the schema flags");
        assertThat(again.status()).as("%s", again).isZero();
        assertThat(stored()).containsExactly("null " + ITEM_7_HI);
    }

    @Test
    void thePropertiesOfConfluentsConsoleProducerWork() {
        registry.register(topic + "-key", "AVRO", "\"string\"");

        Run run = Run.piping(
                "\"a\"\t{\"id\": 7, \"note\": null}\n",
                into(
                        topic,
                        "--property",
                        "schema.registry.url=" + registry.url(),
                        "--property",
                        "parse.key=true",
                        "--property",
                        "key.schema.id=1",
                        "--property",
                        "value.schema=" + ITEM,
                        "--property",
                        "auto.register=true",
                        "-X",
                        "value.serializer=io.confluent.kafka.serializers.KafkaAvroSerializer"));

        assertThat(run.status()).as("%s", run).isZero();
        assertThat(stored()).containsExactly("0000000001" + "0261" + " 0000000002" + "0e00");
    }

    @Test
    void aProfileHoldsTheRegistryAndItsLoginAndAPlainLoadLeavesThemAlone() throws IOException {
        registry.register(topic + "-value", "AVRO", ITEM);
        registry.requireAuthorization("Bearer s3cret");
        Files.writeString(
                Files.createDirectory(folder.resolve("waybill")).resolve("shop.properties"),
                "schema.registry.url=" + registry.url() + "\nbearer.auth.token=${env:TOKEN}\n");
        var variables = Map.of("XDG_CONFIG_HOME", folder.toString(), "WAYBILL_PROFILE", "shop", "TOKEN", "s3cret");

        Run.with(variables, "a\n", into(topic));
        assertThat(registry.requests()).isEmpty();
        Run.with(variables, "{\"id\": 7, \"note\": \"hi\"}\n", into(topic, "--value-schema=latest"));

        assertThat(stored()).containsExactly("null 61", "null " + ITEM_7_HI);
    }

    @ParameterizedTest
    @CsvSource({"down, 1, is down", "overloaded, 1, HTTP 503", "slow, 1, is slow", "refusing, 2, refused the login"})
    void aRegistryThatFailsIsNamedByProduceAndCheckAndNothingIsSent(String fault, int status, String words)
            throws IOException {
        registry.register(topic + "-value", "AVRO", ITEM);
        switch (fault) {
            case "down" -> registry.close();
            case "overloaded" -> registry.answerWith(503, "");
            case "slow" -> registry.stall();
            default -> registry.requireAuthorization("Bearer other");
        }
        Path rejects = Files.writeString(folder.resolve("rejects"), "earlier\n");
        String login = "-Xbasic.auth.user.info=me:s3cret";
        String patience = "-Xschema.registry.http.read.timeout.ms=" + (fault.equals("slow") ? 300 : 60_000);

        Run run = load("{\"id\": 7}\n", "--value-schema=latest", "--rejects=" + rejects, login, patience);
        Run check = check(login, patience);

        assertThat(run.status()).as("%s", run).isEqualTo(status);
        assertThat(run.err()).contains(registry.url(), words);
        assertThat(check.status()).isEqualTo(1);
        assertThat(check.out()).containsPattern("FAILED +registry").contains(words);
        assertThat(run + " " + check).doesNotContain("s3cret");
        assertThat(stored()).isEmpty();
        assertThat(rejects).hasContent("earlier");
    }

    @Test
    void checkNamesTheTopicsSchemas() {
        registry.register(topic + "-value", "AVRO", ITEM);

        Run check = check();

        assertThat(check.status()).as("%s", check).isZero();
        assertThat(check.out()).containsPattern("ok +registry +" + registry.url() + "; values: Avro schema 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --register                                       | no effect without a schema
            -Xvalue.schema=x --value-schema=item             | give --value-schema instead
            -Xvalue.serializer=a.B --value-schema=item       | value.serializer cannot be used
            --value-schema=item --register                   | --register has no effect
            --value-schema=item --key-message=A              | --key-message has no effect
            --key-schema=item                                | no effect without keys
            --value-schema=item --property=value.schema.id=1 | choose one of
            --value-schema=item@2                            | whose newest is 1
            --value-schema=latest                            | has no subject
            """)
    void whatCannotWorkIsAUsageError(String flags, String words) {
        registry.register("item", "AVRO", ITEM);

        Run run = load("{\"id\": 7}\n", flags.split(" "));

        assertThat(run.status()).as("%s", run).isEqualTo(2);
        assertThat(run.err()).contains(words);
    }

    private String itemFile() throws IOException {
        return "--value-schema=" + Files.writeString(folder.resolve("item.avsc"), ITEM);
    }

    private Run load(String input, String... flags) {
        Stream<String> all = Stream.concat(Stream.of("--schema-registry", registry.url()), Stream.of(flags));
        return Run.piping(input, into(topic, all.toArray(String[]::new)));
    }

    private Run check(String... flags) {
        Stream<String> command = Stream.of(
                "check",
                "-b",
                SharedKafka.address(),
                "-t",
                topic,
                "--timeout-ms=30000",
                "--schema-registry",
                registry.url());
        return Run.waybill(Stream.concat(command, Stream.of(flags)).toArray(String[]::new));
    }

    /** Each record's key and value, in hexadecimal. */
    private List<String> stored() {
        return SharedKafka.get().read(topic).stream()
                .map(record -> hex(record.key()) + " " + hex(record.value()))
                .toList();
    }

    private static String hex(byte[] bytes) {
        return bytes == null ? "null" : HexFormat.of().formatHex(bytes);
    }
}
