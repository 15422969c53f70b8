package dev.waybill.schema;

import static dev.waybill.schema.Encoders.data;
import static dev.waybill.schema.Encoders.encode;
import static dev.waybill.schema.Encoders.encoder;
import static dev.waybill.schema.Encoders.hex;
import static dev.waybill.schema.Encoders.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.standin.StandInRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaSelectionTest {
    private static final String MONEY =
            json("{'type':'record','name':'shop.Money','fields':[{'name':'cents','type':'int'}]}");
    private static final String PRICED =
            json("{'type':'record','name':'shop.Item','fields':[{'name':'price','type':'Money'}]}");

    private StandInRegistry server;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws IOException {
        server = new StandInRegistry();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private RecordEncoder open(String choice, Registration registration) throws SchemaException {
        SchemaRegistry registry = SchemaRegistry.of(Map.of(SchemaRegistry.URL, server.url()));
        return RecordEncoder.open(registry, SchemaChoice.parse(choice), "t-value", registration);
    }

    private RecordEncoder open(String choice) throws SchemaException {
        return open(choice, Registration.LOOK_UP);
    }

    private String file(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), json(text)).toString();
    }

    @ParameterizedTest
    @CsvSource({"latest,2", "id:1,1", "t-value@1,1", "t-value@latest,2", "a/b c@d,3", "a.json@1,4"})
    void framesRecordsWithTheChosenId(String choice, int id) throws Exception {
        server.register("t-value", "AVRO", "\"int\"");
        server.register("t-value", "AVRO", "\"long\"");
        server.register("a/b c@d", "AVRO", "{\"type\":\"int\"}");
        server.register("a.json", "AVRO", "{\"type\":\"long\"}");

        assertThat(encode(open(choice), "1")).containsExactly(0, 0, 0, 0, id, 2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id:9 | has no schema with the id 9
            id:x | a schema id is a whole number
            id:99999999999 | a schema id is a whole number
            s@2 | has no version 2 of s, whose newest is 1
            s@0 | a version is a whole number
            latest | has no subject t-value
            none.avsc | there is no such file
            """)
    void saysWhatIsMissing(String choice, String problem) {
        server.register("s", "AVRO", "\"int\"");

        assertThatThrownBy(() -> open(choice))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void registersAFileAndWhatItUsesOnlyOnRequest() throws Exception {
        file("Money.avsc", MONEY);
        String item = file("item.avsc", "\uFEFF" + PRICED);

        assertThatThrownBy(() -> open(item)).hasMessageContaining("--register registers it");
        RecordEncoder dry = open(item, Registration.DRY_RUN);
        assertThat(dry.id()).isEmpty();
        assertThat(encode(dry, "{'price':{'cents':1}}")).containsExactly(0, 0, 0, 0, 0, 2);
        assertThat(server.subjects()).isEmpty();

        assertThat(open(item, Registration.REGISTER)).hasToString("Avro schema 2 (t-value, version 1)");
        assertThat(server.subjects()).containsExactly("shop.Money", "t-value");
        assertThat(open(item).id()).hasValue(2);
        assertThat(open(item, Registration.DRY_RUN).id()).hasValue(2);
        assertThat(encode(open("latest"), "{'price':{'cents':1}}")).containsExactly(0, 0, 0, 0, 2, 2);
    }

    @Test
    void aFileKeepsItsFormatThoughTheRegistrysAnswerNamesNone() throws Exception {
        server.register("t-value", "JSON", "{\"type\":\"string\"}");

        RecordEncoder encoder = open(file("name.json", "{ 'type': 'string' }\n"));

        assertThat(encoder).hasToString("JSON schema 1 (t-value, version 1)");
        assertThat(encode(encoder, "'a'")).containsExactly(0, 0, 0, 0, 1, '"', 'a', '"');
    }

    @Test
    void takesAUnionOfReferencesThatShareAType() throws Exception {
        server.register("shop.Money", "AVRO", MONEY);
        server.register("shop.Item", "AVRO", PRICED, "shop.Money");
        server.register("t-value", "AVRO", json("['shop.Item','shop.Money']"), "shop.Item", "shop.Money");

        assertThat(hex(encode(open("latest"), "{'cents':1}"))).isEqualTo("0202");
        assertThat(hex(encode(open("latest"), "{'shop.Item':{'price':{'cents':1}}}")))
                .isEqualTo("0002");
    }

    @Test
    void registersNothingUnlessAllOfItCompiles() throws Exception {
        file("good.proto", "message Good {}");
        String bad = file("bad.proto", "import 'good.proto'; message Bad { optional Nope n = 1; }");

        assertThatThrownBy(() -> open(bad, Registration.REGISTER)).hasMessageContaining("\"Nope\" is not defined");
        assertThatThrownBy(() -> open(file("cut.avsc", "{\n'type':"), Registration.REGISTER))
                .hasMessageContaining("cut.avsc is not a valid Avro schema: not valid JSON");
        assertThat(server.subjects()).isEmpty();
    }

    @Test
    void followsImportsToFilesAndSubjects() throws Exception {
        server.register("base.proto", "PROTOBUF", "message Base { optional int32 n = 1; }");
        file("shop/left.proto", "import public 'base.proto'; message Left { optional Base b = 1; }");
        file("shop/right.proto", "import 'shop/left.proto'; message Right { optional Base b = 1; }");
        String top = file(
                "shop/top.proto",
                "import 'shop/left.proto'; import 'shop/right.proto'; message Top { optional Right r = 1; }");

        byte[] record = encode(open(top, Registration.REGISTER), "{'r':{'b':{'n':1}}}");

        assertThat(hex(record)).isEqualTo("000a040a020801");
        assertThat(encode(open("latest"), "{'r':{'b':{'n':1}}}")).isEqualTo(record);
    }

    @ParameterizedTest
    @ValueSource(strings = {"n.json", "./defs/n.json", "../n.json", "https://example.invalid/n.json", "urn:example:n"})
    void followsJsonReferences(String name) throws Exception {
        server.register(name, "JSON", json("{'definitions':{'n':{'type':'integer'}}}"));
        server.register("t-value", "JSON", json("{'items':{'$ref':'" + name + "#/definitions/n'}}"), name);

        assertThat(data(encode(open("latest"), "[1]"))).asString().isEqualTo("[1]");
        assertThatThrownBy(() -> encode(open("latest"), "['x']")).hasMessageContaining("[0]: expected type");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'$ref':'URL'}",
                "{'$schema':'URL'}",
                "{'properties':{'a':{'$ref':'FILE'}}}",
                "{'$ref':'classpath:draft-07/schema'}"
            })
    void noSchemaMakesUsFetchAnotherAddress(String template) throws Exception {
        try (StandInRegistry other = new StandInRegistry()) {
            other.answerWith(200, "{}");
            String schema = json(template)
                    .replace("URL", other.url() + "/s.json")
                    .replace("FILE", Path.of(file("s.json", "{}")).toUri().toString());
            server.register("t-value", "JSON", schema);

            assertThatThrownBy(() -> open("latest")).hasMessageContaining("no other address is fetched");
            assertThatThrownBy(() -> open(schema)).hasMessageContaining("no other address is fetched");
            assertThat(other.requests()).isEmpty();
        }
    }

    @Test
    void endsCyclesAndLongChains() throws Exception {
        server.register("a.proto", "PROTOBUF", "import \"b.proto\"; message A {}", "b.proto");
        server.register("b.proto", "PROTOBUF", "import \"a.proto\"; message B {}", "a.proto");
        for (int i = 0; i < 40; i++) {
            server.register("s" + i, "AVRO", "\"int\"", "s" + (i + 1));
        }
        file("y.json", "{'$ref':'x.json'}");

        assertThatThrownBy(() -> open("a.proto@1")).hasMessageContaining("imports form a cycle");
        assertThatThrownBy(() -> open("s0")).hasMessageContaining("more than 32 deep");
        assertThatThrownBy(() -> open(file("x.json", "{'$ref':'y.json'}")))
                .hasMessageContaining("x.json -> y.json -> ");
    }

    @Test
    void tellsTheFormatFromTheText() throws Exception {
        assertThat(encoder("{'type':'string'}").toString()).startsWith("Avro");
        assertThat(encoder(SchemaChoice.text(json("{'type':'string'}")).withFormat("json"))
                        .toString())
                .startsWith("JSON");
        assertThat(encoder(SchemaChoice.parse(file("s.json", "{'type':'string'}")))
                        .toString())
                .startsWith("JSON");
        assertThat(encoder(SchemaChoice.parse(file("m.JSON", MONEY))).toString())
                .startsWith("Avro");
    }

    @Test
    void refusesASchemaWhoseRulesItWouldSkip() {
        server.answerWith(
                200,
                json(
                        "{'schema':'\\'int\\'','ruleSet':{'domainRules':[{'name':'pii','type':'ENCRYPT','mode':'WRITEREAD'}]}}"));

        assertThatThrownBy(() -> open("id:1")).hasMessageContaining("the ENCRYPT rule \"pii\"");
    }
}
