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
                "sku|price\n007|19.90\n8|1,50\n",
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
        assertThat(preview.summary())
                .contains(
                        "at line 4: too few cells",
                        "1 failed, at line 5: a quote",
                        "2 failed, first at line 7: a quote");
    }

    @Test
    void spacesAfterSeparatorsAreKeptAndPointedOut() {
        Preview preview = csv("a, b\n1, 2\n", "--key-field", "b");

        assertThat(preview.records()).containsExactly("{'key':' 2','value':'{`a`:`1`,` b`:` 2`}'}");
        assertThat(preview.notices()).contains("spaces around them");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 300_000})
    void theRowsBehindAQuoteThatNeverClosesAreCountedHoweverMany(int later) {
        String table = "a,b\n1,2\n3,\"open\n" + "4,5\r\n".repeat(later);

        assertThat(csv(table).summary())
                .contains(
                        "1 would be sent, " + (later + 1) + " would not",
                        "opens on line 3",
                        "on to line " + (later + 3));
        assertThat(csv(table, "--csv-quote", "none", "-c", "4").values())
                .hasSize(4)
                .contains("{'a':'4','b':'5'}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2,Low", "2,Low, high,1977", "2,Low,1977,again"})
    void oneRaggedRowDoesNotHideThatAQuoteSwallowsRows(String ragged) {
        Preview preview =
                Preview.of("id,title,year\n1,\"Heroes,1977\n" + ragged + "\n3,Single 12\",1978\n", "--format=csv");

        assertThat(preview.summary()).contains("0 would be sent, 3 would not", "swallows what look like whole rows");
    }

    @Test
    void quotesAreDataInTsvAndRowsThatTheyWouldJoinInCsvAreReported() {
        String table = "id\ttitle\tyear\n1\t\"Heroes\t1977\n2\tLow\t1977\n3\tSingle 12\"\t1978\n";

        Preview tsv = Preview.of(table, "--format", "tsv", "--key-field", "title");
        assertThat(tsv.records())
                .extracting(record -> record.substring(8, record.indexOf("',")))
                .containsExactly("`Heroes", "Low", "Single 12`");
        assertThat(tsv.status()).isZero();
        assertThat(csv(table).summary())
                .contains("0 would be sent, 3 would not", "quote on line 2", "on to line 4", "--csv-quote none");
        assertThat(csv(table, "--csv-quote", "none").values()).isEqualTo(tsv.values());
        assertThat(csv(table, "--csv-quote", "\"").summary()).contains("1 would be sent, 0 would not");
    }

    @Test
    void aTableThatIsNotTsvGetsTheFlagThatReadsIt() {
        String quoted = "\"a\"\t\"b\"\n\"1\"\t\"2\"\n";
        Preview asAdvised = Preview.of(quoted, "--format=tsv", "--csv-quote", "\"");

        assertThat(Preview.of("a,b\n1,2\n", "--format=tsv").notices()).contains("give --format csv");
        assertThat(Preview.of(quoted, "--format=tsv").notices()).contains("give --csv-quote '\"'");
        assertThat(asAdvised.values()).containsExactly("{'a':'1','b':'2'}");
        assertThat(asAdvised.notices()).isEmpty();
    }

    @Test
    void anAddressOnTwoLinesIsOneCell() {
        assertThat(csv("id,address,zip\n1,\"Main St, 5\nSpringfield, IL\",62701\n")
                        .summary())
                .contains("1 would be sent, 0 would not");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"1,alice,10\n2,bob,20\n", "alice,NY\nbob,NY\n", "a@b.org,x\nc@d.org,y\n", "2024-01-31,tea\n"})
    void aFirstRowThatLooksLikeDataIsPointedOut(String table) {
        assertThat(csv(table).notices()).contains("line 1", "--csv-columns", "--csv-skip 0");
        assertThat(csv(table, "--csv-skip", "0").notices()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"1,alice\n2,bob\n", "1;alice\r\n2;bob", "sep=;\n1;alice\n2;bob\n", "ID,Name\n1,alice\n2,bob\n"})
    void columnsCanBeNamedByFlag(String table) {
        assertThat(csv(table, "--csv-columns", "id, name").values())
                .containsExactly("{'id':'1','name':'alice'}", "{'id':'2','name':'bob'}");
    }

    @Test
    void skippedLinesMayHoldAnythingAndEndAllGuessing() {
        assertThat(csv("\"open\r\nx,y\r\nTitle,\r\n1,2\r\n", "--csv-skip", "2").values())
                .containsExactly("{'Title':'1','column2':'2'}");
    }

    @Test
    void aHeaderWithUnnamedColumnsOrSpacesIsNoTitle() {
        assertThat(csv("id,name,,\n1,al,x,y\n2,bo,z,w\n").values())
                .hasSize(2)
                .startsWith("{'id':'1','name':'al','column3':'x','column4':'y'}");
        assertThat(csv("id,name,,\na,al,x,y\nb,bo,z,w\n").values()).hasSize(2);
        assertThat(csv("id, name, city\n\n1,al,Rome\n2,bo,Oslo\n").values())
                .hasSize(2)
                .startsWith("{'id':'1',' name':'al',' city':'Rome'}");
        assertThat(csv("id, name, city\n\na,al,Rome\nb,bo,Oslo\n").values()).hasSize(2);
        assertThat(csv("Report,March,,\nid,name,a,b\n1,al,x,y\n").notices()).contains("skipped line 1 as a title");
    }

    @Test
    void repeatedNamesAreNumbered() {
        Preview preview = csv("id,n,n\n1,2,3\n");

        assertThat(preview.values()).containsExactly("{'id':'1','n':'2','n_2':'3'}");
        assertThat(preview.notices()).contains("n_2");
        assertThat(csv("n,n,n_2,,column4\n1,2,3,4,5\n").values())
                .containsExactly("{'n':'1','n_3':'2','n_2':'3','column4_2':'4','column4':'5'}");
    }

    @Test
    void anyOneCharacterSeparates() {
        assertThat(csv("a§b\n1§\"x§\ny\"\n", "--csv-separator", "§").values())
                .containsExactly("{'a':'1','b':'x§\\\\ny'}");
    }

    @Test
    void aVeryWideHeaderIsReadAndAVeryLongOneIsRefusedAtItsLimit() {
        String wide = "n,".repeat(99_999) + "n\n" + "1,".repeat(99_999) + "2\n";

        assertThat(csv(wide, "-Xmax.request.size=2000000").run().out())
                .contains("n_100000\\\":\\\"2", "1 would be sent");
        assertThat(csv(("x".repeat(150_000) + ",").repeat(10) + "\n1\n").notices())
                .contains("header on line 1: too large", "max.request.size");
        assertThat(csv(("x".repeat(150_000) + ",").repeat(30) + "\n1\n").notices())
                .contains("within 4 MiB");
    }

    @Test
    void typedCellsKeepTheirDigitsAndOneThatDoesNotFitIsABadLine() {
        Preview preview = csv(
                "id,price,ok,note\n007,19.90,TRUE,NULL\n+8, .50 ,no,x\nNULL,1e3,0,\n9,\"1,50\",1,\n1.5,1,1,\n,1,1,\n",
                "--csv-types",
                "ID:long,price:decimal,ok:boolean",
                "--csv-null",
                "NULL");

        assertThat(preview.values())
                .containsExactly(
                        "{'id':7,'price':19.90,'ok':true,'note':null}",
                        "{'id':8,'price':0.50,'ok':false,'note':'x'}",
                        "{'id':null,'price':1e3,'ok':false,'note':''}");
        assertThat(preview.summary())
                .contains(
                        "at line 5: column price is not a number", "\"1,50\"", "2 failed, first at line 6: column id");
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
        assertThat(csv("a,b\n1,2\n", "--csv-types", "c:long").notices()).contains("--csv-types c matches none");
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
