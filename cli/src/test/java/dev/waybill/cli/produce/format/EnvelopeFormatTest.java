package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.support.Run;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvelopeFormatTest {
    private static final String KCAT = """
            {"topic":"old","partition":3,"offset":5,"tstype":"create","ts":1000,"broker":1,\
            "headers":["h","v","n",null],"key":null,"payload":"x"}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {"key":"007","value":19.90}                       | {'key':'007','value':'19.90'}
            {"key":123456789012345678901234567890,"value":1E5} | {'key':'123456789012345678901234567890','value':'1E5'}
            {"value": {"a": [1.0, -0, "\\n"]} , "key": [ ]}    | {'key':'[ ]','value':'{`a`: [1.0, -0, `\\\\n`]}'}
            {"key":"k","value":null}                          | {'key':'k','value':null}
            {"Key":true,"VALUE":""}                           | {'key':'true','value':''}
            {"key_base64":"/w==","value_base64":"aGk="}       | {'key_base64':'/w==','value':'hi'}
            {"value":"\\ud83d\\ude00","timestamp":5}            | {'timestamp':5,'key':null,'value':'😀'}
            {"value":1,"headers":{"a":2}}                     | {'headers':[{'key':'a','value':'2'}],'key':null,'value':'1'}
            {"value":1,"headers":[{"key":"a","value_base64":"/w=="}]} \
                    | {'headers':[{'key':'a','value_base64':'/w=='}],'key':null,'value':'1'}
            """)
    void sendsValuesAsTheyWereWritten(String line, String record) {
        Preview preview = Preview.of("\n" + line + "\r\n \n", "--format", "jsonl");

        assertThat(preview.records()).containsExactly(record);
        assertThat(preview.status()).isZero();
        assertThat(preview.notices()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {"id":1}                                  | --format lines
            [1]                                       | not a JSON object
            {"value":1} {"value":2}                   | more than one
            {"value":                                 | does not end on its line
            {"value":01}                              | not valid JSON
            {"value":1,"value":2}                     | given twice
            {"value":1,"value_base64":"aGk="}         | both
            {"value_base64":"?"}                      | not Base64
            {"value":"\\ud83d"}                        | surrogate
            {"value":1,"timestamp":"yesterday"}       | milliseconds since 1970
            {"value":1,"headers":["odd"]}             | "headers" is not
            {"value":1,"topic":"a b"}                 | a topic's name is
            {"waybill_rejects":2,"value":1}           | newer waybill
            """)
    void aBadEnvelopeNamesItsFaultAndTheNextIsSent(String line, String message) {
        Preview preview = Preview.of(line + "\n{\"value\":\"next\"}\n", "--format", "jsonl");

        assertThat(preview.records()).containsExactly("{'key':null,'value':'next'}");
        assertThat(preview.summary()).contains("1 failed, at line 1: ", message);
    }

    @Test
    void readsKcatsDump() {
        String rest = "'timestamp':1000,'headers':[{'key':'h','value':'v'},{'key':'n','value':null}],"
                + "'key':null,'value':'x'}";

        assertThat(Preview.of(KCAT, "--format", "jsonl").records()).containsExactly("{'topic':'old'," + rest);
        assertThat(Preview.of(KCAT, "--format", "jsonl", "-t", "new", "--keep-partitions")
                        .records())
                .containsExactly("{'topic':'new','partition':3," + rest);
    }

    @Test
    void binaryInADumpNeedsEncodingBytes() {
        byte[] dump = "{\"payload\":\"\u00ff\\u0000\\u00e9\"}".getBytes(ISO_8859_1);

        assertThat(Preview.of(dump, "--format", "jsonl").summary()).contains("--encoding");
        assertThat(Preview.of(dump, "--format", "jsonl", "--encoding", "bytes").records())
                .containsExactly("{'key':null,'value_base64':'/wDDqQ=='}");
    }

    @Test
    void nestingIsLimitedToAThousand() {
        String deepest = "{\"value\":" + "[".repeat(999) + "]".repeat(999) + "}\n";
        String tooDeep = "{\"value\":" + "[".repeat(1000) + "]".repeat(1000) + "}\n";

        assertThat(Preview.of(deepest + tooDeep, "--format", "jsonl").summary())
                .contains("1 would be sent", "at line 2: JSON nested deeper than 1000");
    }

    @Test
    void aMisspeltMemberIsPointedOutOnce() {
        assertThat(Preview.of("{\"kye\":1,\"value\":2}\n".repeat(3), "--format", "jsonl")
                        .notices())
                .containsOnlyOnce("\"kye\"");
    }

    @Test
    void writesTheRejectsFormatOfTheSample() throws IOException {
        Path rejects = folder.resolve("rejects.jsonl");
        String input =
                "h:v\tk\tfits\nno tab\nh:v\tk\t" + "long ".repeat(5) + "\nh:\u00ff\t\u00ff\t" + "\u00ff".repeat(24);

        Preview.of(
                input.getBytes(ISO_8859_1),
                "--topic=prices",
                "--property=parse.key=true",
                "--property=parse.headers=true",
                "-Xmax.request.size=20",
                "--rejects=" + rejects);

        assertThat(Files.readString(rejects)).isEqualTo(sample());
    }

    @Test
    void readsTheRejectsFormatOfTheSample() throws IOException {
        Preview preview = Preview.of(sample(), "--format", "jsonl");

        assertThat(preview.records())
                .containsExactly(
                        "{'topic':'prices','headers':[{'key':'h','value':'v'}],'key':'k',"
                                + "'value':'long long long long long '}",
                        "{'topic':'prices','headers':[{'key':'h','value_base64':'/w=='}],'key_base64':'/w==',"
                                + "'value_base64':'" + "/".repeat(32) + "'}");
        assertThat(preview.summary()).contains("at line 1: saved under raw_base64");
        assertThat(preview.notices()).isEmpty();
    }

    @Test
    void timestampsInSecondsAreSentAsGivenWithOneWarning() {
        String input = "{\"value\":1,\"ts\":1700000000000}\n" + "{\"value\":1,\"ts\":1700000000}\n".repeat(2);

        Preview preview = Preview.of(input, "--format=jsonl");

        assertThat(preview.notices()).contains("line 2 looks like seconds").hasLineCount(1);
        assertThat(preview.records()).endsWith("{'timestamp':1700000000,'key':null,'value':'1'}");
    }

    @Test
    void theRejectsFileIsNeverTheInput() throws IOException {
        Path file = Files.writeString(folder.resolve("in.jsonl"), KCAT);

        assertThat(Preview.of("", "--rejects", file.toString(), file.toString()).status())
                .isEqualTo(2);
        assertThat(Files.readString(file)).isEqualTo(KCAT);
    }

    @Test
    void aRejectsFileThatCannotBeWrittenIsFoundFirst() {
        Preview preview =
                Preview.of("a\n", "--rejects", folder.resolve("no/such").toString());

        assertThat(preview.status()).isEqualTo(2);
        assertThat(preview.records()).isEmpty();
    }

    private static String sample() throws IOException {
        try (InputStream in = Run.class.getResourceAsStream("/dev/waybill/cli/produce/rejects-v1.jsonl")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
