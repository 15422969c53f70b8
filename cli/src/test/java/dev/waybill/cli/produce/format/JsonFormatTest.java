package dev.waybill.cli.produce.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFormatTest {
    private static final String[] VALUES = {"{'id':19.90,'s':'a ], {b'}", "{'id':[1E5,{}]}"};

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"id\":19.90,\"s\":\"a ], {b\"},{\"id\":[1E5,{}]}]",
                "\ufeff[\r\n\t{\r\n\t\t\"id\": 19.90,\r\n\t\t\"s\": \"a ], {b\"\r\n\t},\r\n\t{\"id\": [ 1E5, { } ]},\r\n]\r\n",
                "{\"id\":19.90,\"s\":\"a ], {b\"}{\"id\":[1E5,{}]}",
                "{\r  \"id\": 19.90, \"s\": \"a ], {b\"\r}\r\r{\"id\":[1E5,{}]}\r",
                "[{\"id\":19.90,\"s\":\"a ], {b\"}]\n[]\n[{\"id\":[1E5,{}]}]\n"
            })
    void theSameRecordsHoweverTheyAreLaidOut(String input) {
        Preview preview = json(input);

        assertThat(preview.values()).containsExactly(VALUES);
        assertThat(preview.status()).isZero();
    }

    @Test
    void anElementMayBeOfAnyKind() {
        assertThat(json("[1, \"a,]\" ,null,[2]]").values()).containsExactly("1", "'a,]'", "null", "[2]");
    }

    @Test
    void aBadElementIsNamedAndNoPieceOfItIsSent() {
        Preview preview = json(
                "[\n{\"a\":1 2},\n\"a\": {\"b\":1},\n{\"ok\":1}\n{\"late\":1},\n{\"s\":\"" + "x".repeat(60_000)
                        + "\"},\n{\"ok\":2}]",
                "-Xmax.request.size=100");

        assertThat(preview.values()).containsExactly("{'ok':1}", "{'ok':2}");
        assertThat(preview.summary())
                .contains("3 failed, first at line 2: not valid JSON", "(element 1)", "at line 6: too large");
        assertThat(json("1,alice,10\n").records()).isEmpty();
    }

    @Test
    void aTruncatedArrayIsAnError() {
        assertThat(json("[{\"a\":1},\n").summary()).contains("1 would be sent", "truncated");
        assertThat(json("[{\"a\":1},\n").status()).isEqualTo(1);
        assertThat(json("{\"a\":\n[1,\n2").summary()).contains("never closed", "lines 1 to 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[\n  {\n    \"a\": 1\n  }\n]\n",
                "\n{\r\n  \"a\": 1\r\n}",
                "[{\"a\":1},\n{\"a\":2}]",
                "[{\"a\":1}\n,{\"a\":2}]\n"
            })
    void jsonThatSpansLinesIsNotSentAsLines(String input) {
        Preview preview = Preview.of(input);

        assertThat(preview.status()).isEqualTo(2);
        assertThat(preview.notices()).contains("--format json");
        assertThat(preview.records()).isEmpty();
        assertThat(json(input).status()).isZero();
        assertThat(Preview.of(input, "--encoding", "bytes").records())
                .hasSize((int) input.lines().count());
    }

    @Test
    void norIsItIfItHasAFaultFurtherDown() {
        Preview preview = Preview.of("[\n  {\"a\": 1},\n  {\"a\": NaN}\n]\n");

        assertThat(preview.status()).isEqualTo(2);
        assertThat(preview.records()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[INFO] a\n[INFO] b\n",
                "[1,2]\n[3]\n",
                "{\"a\":1,\n{\"a\":2}\n",
                "[2024-01-31 [main\nx\n",
                "{\nx\n"
            })
    void linesThatOnlyStartLikeJsonAreSent(String input) {
        assertThat(Preview.of(input).records()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--format=jsonl", "--key-field=value"})
    void jsonLinesMayEndInALoneCr(String flag) {
        assertThat(Preview.of("{\"value\":1}\r{\"value\":2}\r\n\r{\r", flag).summary())
                .contains("2 would be sent", "at line 4");
    }

    private static Preview json(String input, String... flags) {
        return Preview.of(
                input,
                Stream.concat(Stream.of(flags), Stream.of("--format=json")).toArray(String[]::new));
    }
}
