package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.support.Child;
import dev.waybill.cli.support.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.Scanner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.tools.api.RecordReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinesFormatTest {
    @TempDir
    Path folder;

    @Test
    void keepsEmptyLinesLoneCarriageReturnsAndBinary() {
        assertThat(Preview.of("a\r\n\nb\rc\n\u00ff\u0000".getBytes(ISO_8859_1)).records())
                .containsExactly(
                        "{'key':null,'value':'a'}",
                        "{'key':null,'value':''}",
                        "{'key':null,'value':'b\\rc'}",
                        "{'key':null,'value_base64':'/wA='}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void aByteOrderMarkNamesTheEncodingAndIsNotData(String charset) {
        byte[] input = "\ufeffclé\t€\r\n".getBytes(Charset.forName(charset));

        assertThat(Preview.of(input, "-K", "\\t").records()).containsExactly("{'key':'clé','value':'€'}");
    }

    @Test
    void linesThatEndInCrAloneArePointedOut() {
        assertThat(Preview.of("a\rb\r").notices()).contains("--delimiter '\\r'");
        assertThat(Preview.of("a\rb\r", "--delimiter", "\\r").records()).hasSize(2);
    }

    @Test
    void encodingBytesKeepsEvenTheMark() {
        assertThat(Preview.of(new byte[] {-1, -2, 'a'}, "--encoding", "bytes").records())
                .containsExactly("{'key':null,'value_base64':'//5h'}");
    }

    @Test
    void aByteThatTheNamedEncodingLacksSpoilsOnlyItsLine() {
        Preview preview = Preview.of("\u0080\n\u0081\né\n".getBytes(ISO_8859_1), "--encoding", "windows-1252");

        assertThat(preview.records()).containsExactly("{'key':null,'value':'€'}", "{'key':null,'value':'é'}");
        assertThat(preview.summary()).contains("at line 2: not valid text");
    }

    @Test
    void kcatsFlagsMeanWhatTheyDoInKcat() {
        Preview preview = Preview.of(
                "a::1;;b::;bare;", "-D", "\\x3b", "-K", "::", "-k", "spare", "-Z", "-p", "2", "-H", "h=x=y", "-H", "n");

        String common = "{'partition':2,'headers':[{'key':'h','value':'x=y'},{'key':'n','value':null}],";
        assertThat(preview.records())
                .containsExactly(
                        common + "'key':'a','value':'1'}",
                        common + "'key':'b','value':null}",
                        common + "'key':'spare','value':'bare'}");
    }

    @Test
    void kcatsFilesAreRecordsUnlessSplitAndItsCountEndsTheInput() throws IOException {
        String file = Files.writeString(folder.resolve("in"), "a\n\nb\nc\n").toString();
        Run counted = Run.waybill("-P", "--dry-run", "-l", "-c", "2", file);

        assertThat(new Preview(counted).values()).containsExactly("a", "b");
        assertThat(counted.status()).isZero();
        assertThat(Preview.of("", "-P", file).values()).containsExactly("a\\n\\nb\\nc\\n");
    }

    @Test
    void aLineWithoutItsKeyIsCountedAndTheRestGoOn() {
        Preview preview = Preview.of("a\t1\nnone\nb\t2\nnor\n", "--property", "parse.key=true");

        assertThat(preview.status()).isEqualTo(1);
        assertThat(preview.summary()).contains("2 would be sent, 2 would not", "2 failed, first at line 2: no tab");
    }

    @Test
    void failFastStopsAtTheBadLineAndSaysWhere() {
        Preview preview = Preview.of("a\t1\nnone\nb\t2\n", "--property", "parse.key=true", "--fail-fast");

        assertThat(preview.summary()).contains("1 would be sent, 1 would not", "reading stopped at line 3");
    }

    @Test
    void keyFieldTakesATopLevelMemberAndLeavesTheLineAlone() {
        Preview preview = Preview.of("""
                {"in": {"id": 1}, "id": 19.90}

                {"id":"\\u00e9"}
                {"ID":3}
                """, "--key-field", "id");

        assertThat(preview.records())
                .containsExactly(
                        "{'key':'19.90','value':'{`in`: {`id`: 1}, `id`: 19.90}'}",
                        "{'key':'é','value':'{`id`:`\\\\u00e9`}'}");
        assertThat(preview.summary()).contains("at line 4: no member \"id\"", "there is \"ID\"");
    }

    @Test
    void controlCharactersNeverReachTheTerminal() {
        assertThat(Preview.of("\033[2J\u009b\u202e\n").records())
                .containsExactly("{'key':null,'value':'\\u001B[2J\\u009b\\u202e'}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zst"})
    void readsACompressedFileAndRefusesToGuessAtATruncatedOne(String suffix) throws IOException {
        byte[] text = IntStream.range(0, 20_000)
                .mapToObj(i -> "line " + i + " of many\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
        byte[] packed = suffix.equals("gz") ? gzip(text) : Zstd.compress(text);
        Path whole = Files.write(folder.resolve("whole." + suffix), packed);
        Path cut = Files.write(folder.resolve("cut." + suffix), Arrays.copyOf(packed, packed.length * 9 / 10));

        assertThat(Preview.of("", whole.toString()).summary()).contains("20000 would be sent, 0 would not");
        Preview truncated = Preview.of("", cut.toString());
        assertThat(truncated.status()).isEqualTo(1);
        assertThat(truncated.summary()).containsIgnoringCase("truncated").contains("reading stopped at line");
        assertThat(truncated.records()).isNotEmpty().allMatch(record -> record.endsWith(" of many'}"));
        Path nothing = Files.createFile(folder.resolve("nothing." + suffix));
        assertThat(Preview.of("", nothing.toString()).status()).isEqualTo(1);
    }

    @Test
    void gzipIsWholeOnlyIfItEndsWhereAMemberDoes() throws IOException {
        byte[] member = gzip("a\n".getBytes(UTF_8));
        byte[] two =
                ByteBuffer.allocate(2 * member.length).put(member).put(member).array();

        for (int length = 1; length <= two.length; length++) {
            Path file = Files.write(folder.resolve("members.gz"), Arrays.copyOf(two, length));
            Preview preview = Preview.of("", file.toString());

            assertThat(preview.status()).as("%d bytes", length).isEqualTo(length % member.length == 0 ? 0 : 1);
            assertThat(preview.records()).hasSizeGreaterThanOrEqualTo(length / member.length);
        }
    }

    @Test
    void linesAppendedToGzipAreNotLostInSilence() throws IOException {
        Path file = Files.write(folder.resolve("log.gz"), gzip("a\n".getBytes(UTF_8)));
        Files.writeString(file, "appended\n", StandardOpenOption.APPEND);

        assertThat(Preview.of("", file.toString()).summary())
                .contains("1 would be sent", "is not gzip", "reading stopped at line 2");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aSignalEndsTheWaitForANamedPipesWriter() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();

        Run run = Run.start(InputStream.nullInputStream(), "produce", "--dry-run", pipe.toString());
        run.signal(ExitStatus.INTERRUPTED);

        assertThat(run.status()).isEqualTo(130);
        assertThat(run.out()).contains("reading stopped at line 1");
    }

    @Test
    void aLineTooLargeForTheHeapIsStillCountedAndSaved() throws IOException {
        Path file =
                Files.writeString(folder.resolve("in"), "{\"value\":\"" + "x".repeat(7_500_000) + "\"}\n{\"value\":1}");
        Path rejects = folder.resolve("rejects");

        try (Child child = Child.waybillInHeap(
                32, "produce", "--dry-run", "--format=jsonl", "--rejects=" + rejects, file.toString())) {
            assertThat(child.status()).isEqualTo(1);
            assertThat(child.out()).contains("1 would be sent, 1 would not", "at line 1: too large to parse");
        }
        assertThat(Files.size(rejects)).isGreaterThan(Files.size(file));
    }

    @Test
    void aWholeFileIsOneRecordAndIsNeverDecoded() throws IOException {
        Path marked = Files.write(folder.resolve("a.gz"), new byte[] {-1, -2, '\n'});
        Path empty = Files.write(folder.resolve("b"), new byte[0]);
        Path large = Files.write(folder.resolve("c"), new byte[2_000_000]);

        Preview preview = Preview.of("", "--format", "file", marked.toString(), empty.toString(), large.toString());

        assertThat(preview.records()).containsExactly("{'key':null,'value_base64':'//4K'}", "{'key':null,'value':''}");
        assertThat(preview.summary()).contains("line 1 of " + large + ": too large: 2000000 bytes");
    }

    @Test
    void runsAReaderThatWasWrittenForTheConsoleProducer() {
        Preview preview = Preview.of(
                "one two", "-t", "words", "--line-reader", Words.class.getName(), "--reader-property", "key=k");

        assertThat(preview.records())
                .containsExactly(
                        "{'topic':'words','key':'k','value':'one'}", "{'topic':'words','key':'k','value':'two'}");
    }

    @Test
    void aReaderThatSwallowsAFailedReadHidesNothingAndSendsNoHalfRecord() throws IOException {
        byte[] member = gzip("one tw".getBytes(UTF_8));
        Path cut = Files.write(folder.resolve("cut.gz"), Arrays.copyOf(member, member.length - 1));

        Preview preview =
                Preview.of("", "-t=t", "--line-reader", Words.class.getName(), "--property=key=k", cut.toString());

        assertThat(preview.status()).isEqualTo(1);
        assertThat(preview.records()).containsExactly("{'topic':'t','key':'k','value':'one'}");
        assertThat(preview.summary()).contains("it is truncated");
    }

    @Test
    void aReaderThatLacksAClassStillGetsASummary() {
        Preview preview = Preview.of("", "--line-reader", Incomplete.class.getName());

        assertThat(preview.status()).isEqualTo(1);
        assertThat(preview.summary()).contains("NoClassDefFoundError: a/Dependency", "reading stopped at line 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --format csv -K ,                     | -K needs --format lines
            --keep-partitions                     | needs --format jsonl
            -K , --key-field id                   | choose one of
            --encoding klingon                    | is not known
            --format file --encoding UTF-16       | take bytes as they are
            --property parse.key=yes              | true or false
            --property null.marker=:              | must differ
            --property headers.separator=(        | not a regular expression
            --rate 0                              | above 0
            --key-field a --key-field b           | only once
            --property parse.keys=true            | has no effect
            --property key.separator=:            | without parse.key=true
            -X linger.mss=5                       | has no effect
            -X value.serializer=a.JsonSerializer  | cannot be used
            -X value.schema={}                    | value.schema is not a producer setting
            --csv-null x                          | needs --format csv or tsv
            --format csv --csv-types a:money      | NAME:TYPE
            --format tsv --csv-separator ;        | means tabs
            --time-zone UTC                       | has no effect
            --follow                              | the name of one file
            -c 0                                  | 1 or more
            -t a/b                                | a topic's name is
            -t t --resume r --atomic              | cannot be combined
            --resume r                            | needs a name and --topic
            --line-reader no.Such                 | not on the class path
            -X max.request.size=1MB               | whole number
            no-such-file                          | no such file
            """)
    void flagsThatCannotWorkAreRefusedBeforeAnythingIsRead(String flags, String message) {
        Preview preview = Preview.of("a\n", flags.split(" "));

        assertThat(preview.status()).isEqualTo(2);
        assertThat(preview.notices()).contains(message);
        assertThat(preview.run().out()).isEmpty();
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    /** Fails as a reader does whose own libraries are not on the class path. */
    public static final class Incomplete implements RecordReader {
        @Override
        public Iterator<ProducerRecord<byte[], byte[]>> readRecords(InputStream in) {
            throw new NoClassDefFoundError("a/Dependency");
        }
    }

    /** Sends each word. */
    public static final class Words implements RecordReader {
        private Map<String, ?> configs;

        @Override
        public void configure(Map<String, ?> configs) {
            this.configs = configs;
        }

        @Override
        public Iterator<ProducerRecord<byte[], byte[]>> readRecords(InputStream in) {
            byte[] key = configs.get("key").toString().getBytes(UTF_8);
            return new Scanner(in, UTF_8)
                    .tokens()
                    .map(word -> new ProducerRecord<>((String) configs.get("topic"), key, word.getBytes(UTF_8)))
                    .iterator();
        }
    }
}
