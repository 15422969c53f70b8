package dev.waybill.cli.produce.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordFieldsTest {
    private static final String ORDER = "{\"c\":{\"a/b\":[7,8]},\"at\":1700000000000,\"via\":null,\"/x\":true}";

    @ParameterizedTest
    @ValueSource(strings = {"lines", "json", "jsonl"})
    void pointersAndNamesWorkInEveryJsonFormat(String format) {
        Preview preview = Preview.of(
                format.equals("jsonl") ? "{\"value\":" + ORDER + "}" : ORDER,
                "--format",
                format,
                "--key-field",
                "/c/a~1b/1",
                "--timestamp-field",
                "at",
                "--header-field",
                "via",
                "--header-field",
                "flag=/x");

        assertThat(preview.records())
                .singleElement()
                .asString()
                .startsWith(
                        "{'timestamp':1700000000000,'headers':[{'key':'via','value':null},{'key':'flag','value':'true'}],'key':'8',");
    }

    @Test
    void andInTables() {
        Preview preview = Preview.of(
                "ID\tat\tvia\n7\t2023-11-14T22:13:20Z\ttill\n",
                "--format=tsv",
                "--key-field=/id",
                "--timestamp-field=at",
                "--header-field=/via");

        assertThat(preview.records())
                .singleElement()
                .asString()
                .startsWith("{'timestamp':1700000000000,'headers':[{'key':'via','value':'till'}],'key':'7',");
    }

    @Test
    void aDottedNameIsAnsweredWithItsPointer() {
        assertThat(Preview.of("{\"c\":{\"id\":1}}", "--key-field", "c.id").summary())
                .contains("is written /c/id");
    }

    @ParameterizedTest
    @CsvSource({
        "2023-11-14T23:13:20.5+01:00, 1700000000500",
        "2023-11-14 23:13:20+0100, 1700000000000",
        "2023-11-14 22:13:20+00, 1700000000000",
        "2023-11-14t22:13:20z, 1700000000000",
        "2023-11-14T17:13:20, 1700000000000",
        "2023-11-14, 1699938000000"
    })
    void timesAreReadAsTheyAreWritten(String time, long millis) {
        assertThat(timed(time, "--time-zone=America/New_York").records())
                .singleElement()
                .asString()
                .startsWith("{'timestamp':" + millis + ",");
    }

    @ParameterizedTest
    @CsvSource({
        "2023-11-14T17:13:20, --time-zone",
        "01/02/2024, ISO 8601",
        "2023-02-30T00:00Z, ISO 8601",
        "1969-12-31T00:00Z, between the years",
        "1700000000000000, between the years"
    })
    void aTimeThatIsInDoubtIsABadLine(String time, String words) {
        assertThat(timed(time, "-ta").summary()).contains("0 would be sent", words);
    }

    @Test
    void secondsAndChangesOfTheClocksArePointedOut() {
        assertThat(timed("1700000000", "-ta").notices()).contains("looks like seconds");
        assertThat(timed("2023-10-29T02:30", "--time-zone=Europe/Paris").notices())
                .contains("occurs twice");
        assertThat(timed("2023-03-26T02:30", "--time-zone=Europe/Paris").summary())
                .contains("skipped");
    }

    private static Preview timed(String time, String flag) {
        return Preview.of("{\"at\":\"" + time + "\"}", "--timestamp-field=at", flag);
    }
}
