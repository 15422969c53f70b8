package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFormatTest {
    private static final String[] RECORDS = {
        "{'key':'007','value':'{`sku`:`007`,`price`:`19.90`}'}", "{'key':'8','value':'{`sku`:`8`,`price`:`1,50`}'}"
    };

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sku,price\n007,19.90\n8,\"1,50\"",
                "\ufeffsku;price\r\n007;19.90\r\n8;1,50\r\n",
                "sku\tprice\r007\t19.90\r8\t1,50\r",
                "\"sku\",\"price\"\n\"007\",\"19.90\"\n\"8\",\"1,50\"\n",
                "sep=|\r\nsku|price\r\n007|19.90\r\n8|1,50\r\n",
                "\n,\nsku,price\n\n007,19.90\n,\n  \n8,\"1,50\"\n\n",
                "sku,price,,\n007,19.90,,\n8,\"1,50\",,\n"
            })
    void spreadsheetsSaveTheSameTableInManyWays(String csv) {
        Preview preview = csv(csv, "--key-field", " SKU ");

        assertThat(preview.records()).containsExactly(RECORDS);
        assertThat(preview.status()).isZero();
        assertThat(preview.notices()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Prices\n",
                "Prices;\n;\n",
                "Prices, March 2024\n",
                "Prices; all shops\n\n",
                "Prices\nExported:;today;by;us\n",
                "\"Prices;\nall of them\"\n"
            })
    void titlesAreSkippedWithANotice(String titles) {
        Preview preview = csv(titles + "sku;price\n007;19.90\n8;1,50\n", "--key-field", "sku");

        assertThat(preview.records()).containsExactly(RECORDS);
        assertThat(preview.notices()).contains("skipped line 1 as a title");
    }

    @Test
    void aHeaderThatFitsNoRowIsNotTakenForATitle() {
        String table = "a,b\nx,y,z\nq,r,s\n";

        assertThat(csv(table).summary()).contains("0 would be sent", "first at line 2: too many cells");
        assertThat(csv(table, "--csv-header-line", "2").records())
                .containsExactly("{'key':null,'value':'{`x`:`q`,`y`:`r`,`z`:`s`}'}");
    }

    @Test
    void oneColumnIsNotAPileOfTitles() {
        Preview preview = csv("name\nBo\nLi, Al\nCy\nDi\n");

        assertThat(preview.summary()).contains("3 would be sent", "at line 3: too many cells");
    }

    @Test
    void anAmbiguousSeparatorIsAskedFor() {
        String table = "a,b;c\n1,2;3\n";

        assertThat(csv(table).status()).isEqualTo(2);
        assertThat(csv(table).notices()).contains("--csv-separator");
        assertThat(csv(table, "--csv-separator", ";").records())
                .containsExactly("{'key':null,'value':'{`a,b`:`1,2`,`c`:`3`}'}");
    }

    @Test
    void aColumnOfDecimalCommasIsNotTakenForATableUnderATitle() {
        String table = "Preis\n19,90\n20,50\n4,99\n";

        assertThat(csv(table).status()).isEqualTo(2);
        assertThat(csv(table).notices()).contains("line 2", "--csv-separator ';'");
        assertThat(csv(table, "--csv-separator", ";").records())
                .hasSize(3)
                .startsWith("{'key':null,'value':'{`Preis`:`19,90`}'}");
    }

    @Test
    void cellsAreUnchangedAndLinesAreCountedThroughQuotes() {
        Preview preview = csv("a,b\r\n\" x\r\ny\",5\" nail \r\n1\r\n\"p\"q,2\r\n3,4\r\n5,\"open\r\n6,7\r\n");

        assertThat(preview.records())
                .containsExactly(
                        "{'key':null,'value':'{`a`:` x\\\\r\\\\ny`,`b`:`5\\\\` nail `}'}",
                        "{'key':null,'value':'{`a`:`3`,`b`:`4`}'}");
        assertThat(preview.summary()).contains("at line 4: too few cells", "2 failed, first at line 5: a quote");
    }

    @Test
    void spacesAfterSeparatorsAreKeptAndPointedOut() {
        Preview preview = csv("a, b\n1, 2\n", "--key-field", "b");

        assertThat(preview.records()).containsExactly("{'key':' 2','value':'{`a`:`1`,` b`:` 2`}'}");
        assertThat(preview.notices()).contains("spaces around them");
    }

    @Test
    void aStrayQuoteSaysHowManyLinesItTook() {
        assertThat(csv("a,b\n1,2\n3,\"open\n4,5\n6,7\n").summary()).contains("at line 3", "on to line 5");
    }

    @Test
    void aWrongEncodingNamesTheFlag() {
        byte[] table = "a,b\n1,é\n".getBytes(ISO_8859_1);

        assertThat(Preview.of(table, "--format", "csv").summary()).contains("at line 2", "--encoding");
        assertThat(Preview.of(table, "--format", "csv", "--encoding", "windows-1252")
                        .records())
                .containsExactly("{'key':null,'value':'{`a`:`1`,`b`:`é`}'}");
    }

    @Test
    void aHeaderThatCannotServeIsAUsageError() {
        assertThat(csv("a,b\n1,2\n", "--key-field", "c").notices()).contains("none of the columns: a, b");
        assertThat(csv("a,a\n1,2\n").notices()).contains("two columns named \"a\"");
    }

    @Test
    void aLongFileIsReadPastItsSample() {
        assertThat(csv("a,b\n" + "1,\"two\nlines\"\n".repeat(5000) + "3\n").summary())
                .contains("5000 would be sent", "at line 10002: too few");
    }

    private static Preview csv(String input, String... flags) {
        String[] all = Arrays.copyOf(flags, flags.length + 1);
        all[flags.length] = "--format=csv";
        return Preview.of(input, all);
    }
}
