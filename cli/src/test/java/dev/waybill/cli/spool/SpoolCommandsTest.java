package dev.waybill.cli.spool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.WaybillProducer;
import dev.waybill.cli.client.ProducerSettings;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.support.Run;
import dev.waybill.cli.support.SharedKafka;
import dev.waybill.internal.spool.disk.LocalDisk;
import dev.waybill.internal.spool.log.Cleaner;
import dev.waybill.internal.spool.log.SpoolLog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class SpoolCommandsTest {
    /** Nothing listens there. */
    private static final String NO_KAFKA = "127.0.0.1:1";

    @TempDir
    Path parent;

    private String dir;

    @BeforeEach
    void nameTheFolder() {
        dir = parent.resolve("spool").toString();
    }

    @Test
    void aLoadDuringAnOutageExits4AndTheNextDeliversItFirst() {
        String topic = SharedKafka.newTopic(1);
        Run outage = exits(4, Run.piping("a\nb\n", "produce", "-b", NO_KAFKA, "-t", topic, "--spool", dir));
        assertThat(outage.out())
                .contains("0 written, 0 not written, 0 unknown, 2 still on disk", "2 safe in " + dir + ", waiting for");
        assertThat(outage.err()).containsOnlyOnce("still trying").contains(NO_KAFKA);
        assertThat(spool(0, "status").out())
                .contains("2 records waiting", topic, "none is running", "none reached yet");

        Run next = exits(
                0, Run.piping("c\n", "produce", "-b", SharedKafka.address(), "-t", topic, "--spool", dir, "--json"));

        assertThat(next.out()).contains("\"written\":3,", "\"on_disk\":0,", "\"spooled_earlier\":2,");
        assertThat(stored(topic)).containsExactly("a", "b", "c");
        assertThat(spool(0, "status", "--json").out()).contains("\"records\":0,", "\"owner\":null", "\"topics\":[]");
    }

    @Test
    void aBadLineIsWorseThanRecordsOnDiskAndASettingMakesASpoolAsTheFlagDoes() {
        Run run = exits(
                1,
                Run.piping(
                        "k\tv\nno key\n",
                        "produce",
                        "-b",
                        NO_KAFKA,
                        "-t",
                        "t",
                        "-Xwaybill.spool.dir=" + dir,
                        "--reader-property",
                        "parse.key=true"));

        assertThat(run.out())
                .contains("0 written, 1 not written, 0 unknown, 1 still on disk", "at line 2")
                .doesNotContain("earlier runs");
    }

    @Test
    void drainDeliversAndSetsAsideWhatKafkaRefusesUntilItIsDiscarded() {
        String topic = SharedKafka.newTopic(1, Map.of("cleanup.policy", "compact"));
        leaveBehind(record(topic, "1", "a"), record(topic, null, "keyless"), record(topic, "2", "b"));
        assertThat(spool(4, "drain", "-b", NO_KAFKA, "--max-block-ms", "100").out())
                .contains("3 still on disk");

        assertThat(drain(1).out())
                .contains("2 written, 1 not written, 0 unknown, 0 still on disk", "1 refused for good");

        assertThat(stored(topic)).containsExactly("a", "b");
        assertThat(spool(0, "export").out()).isEmpty();
        assertThat(drain(0).out()).contains("0 written, 0 not written", "1 set aside by earlier runs");
        assertThat(spool(2, "discard").err()).contains("1 record (0 waiting, 1 set aside)", "--yes");
        assertThat(spool(0, "export", "--rejected").out())
                .hasLineCount(1)
                .contains("INVALID_RECORD", "\"value\":\"keyless\"");
        assertThat(spool(0, "discard", "--yes").out()).contains("Discarded 1 record");
        assertThat(spool(0, "export", "--rejected").out()).isEmpty();
    }

    @Test
    void anExportIsSentAgainByteForByteAndCannotDriveATerminal() {
        String topic = SharedKafka.newTopic(2);
        byte[] binary = {0, -1, 27};
        String text = "\033[2J\u009b\u202e é\n";
        var first = new ProducerRecord<>(topic, 1, 1_700_000_000_000L, binary, text.getBytes(UTF_8));
        first.headers().add("h", binary);
        leaveBehind(first, new ProducerRecord<>(topic, 1, binary, null));

        String envelopes = spool(0, "export").out();
        exits(
                0,
                Run.piping(
                        envelopes, "produce", "-b", SharedKafka.address(), "--format", "jsonl", "--keep-partitions"));

        assertThat(envelopes).doesNotContain("\033", "\u009b", "\u202e");
        var read = SharedKafka.get().read(topic);
        assertThat(read).hasSize(2).allSatisfy(record -> {
            assertThat(record.partition()).isEqualTo(1);
            assertThat(record.key()).isEqualTo(binary);
        });
        assertThat(read.get(0).value()).asString(UTF_8).isEqualTo(text);
        assertThat(read.get(0).timestamp()).isEqualTo(first.timestamp());
        assertThat(read.get(0).headers()).containsExactlyElementsOf(first.headers());
        assertThat(read.get(1).value()).isNull();
    }

    @Test
    void aMisspeltTopicIsNamedAndDiscardedWhileTheRestIsDelivered() {
        String topic = SharedKafka.newTopic(1);
        leaveBehind(record("misspelt", null, "x"), record(topic, null, "a"));
        Run drain = Run.start(
                InputStream.nullInputStream(), "spool", "drain", "-b", SharedKafka.address(), "--no-create-topic", dir);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> drain.err().contains("no topic misspelt")
                        && stored(topic).size() == 1);
        drain.signal(ExitStatus.INTERRUPTED);
        assertThat(exits(130, drain).out()).contains("1 written, 0 not written, 0 unknown, 1 still on disk");
        leaveBehind(record(topic, null, "b"));

        assertThat(spool(0, "discard", "--rejected", "-t", "misspelt").out()).contains("Nothing to discard");
        assertThat(spool(0, "discard", "-t", "misspelt", "-y").out()).contains("1 record of topic misspelt (1 waiting");

        drain(0);
        assertThat(stored(topic)).containsExactly("a", "b");
    }

    @Test
    void aSpoolInUseCanBeReadAndCheckedButNotChanged() {
        String topic = SharedKafka.newTopic(1);
        try (var owner = spooling()) {
            owner.sendAsync(record(topic, null, "a")).join();
            String process = "process " + ProcessHandle.current().pid();

            assertThat(spool(0, "status").out()).contains("1 record waiting", process);
            assertThat(spool(0, "export").out()).contains("\"value\":\"a\"");
            exits(0, Run.waybill("check", "-b", SharedKafka.address(), "-t", topic, "-Xwaybill.spool.dir=" + dir));
            assertThat(drain(2).err()).contains(process);
            assertThat(spool(2, "discard", "-t", topic, "-y").err()).contains(process);
            assertThat(exits(2, Run.piping("b\n", "produce", "-b", NO_KAFKA, "-t", topic, "--spool", dir))
                            .err())
                    .contains(process);
        }
        assertThat(stored(topic)).isEmpty();
    }

    @Test
    void drainSendsToAnotherClusterOnlyWhenToldTo() throws IOException {
        String topic = SharedKafka.newTopic(1);
        leaveBehind(record(topic, null, "a"));
        try (SpoolLog log = new SpoolLog(LocalDisk.own(Path.of(dir)), SpoolLog.LAST_LIMIT, 0, new Random(1))) {
            log.setClusterId("another");
            new Cleaner(log).cleanNow(false);
        }
        Run refused = Run.start(InputStream.nullInputStream(), "spool", "drain", "-b", SharedKafka.address(), dir);
        await().atMost(Duration.ofMinutes(1)).until(() -> refused.err().contains("belongs to cluster another"));
        refused.signal(ExitStatus.TERMINATED);
        assertThat(exits(143, refused).out()).contains("1 still on disk", "--new-cluster");
        spool(1, "drain", "-b", NO_KAFKA, "--max-block-ms", "100", "--new-cluster");
        assertThat(spool(0, "status").out()).contains("Cluster: another");
        assertThat(stored(topic)).isEmpty();

        spool(0, "drain", "-b", SharedKafka.address(), "--new-cluster");

        assertThat(stored(topic)).containsExactly("a");
    }

    @Test
    void aFullSpoolStopsTheReadingAndEveryLineIsAccountedFor() {
        String topic = SharedKafka.newTopic(1);
        List<String> lines = IntStream.range(0, 60_000)
                .mapToObj(i -> i + " " + "x".repeat(1000))
                .toList();
        Run full = exits(
                1,
                Run.piping(
                        String.join("\n", lines),
                        "produce",
                        "-b",
                        NO_KAFKA,
                        "-t",
                        topic,
                        "--spool",
                        dir,
                        "--max-block-ms",
                        "500",
                        "-Xwaybill.spool.max.bytes=4194304",
                        "-Xbuffer.memory=2097152"));
        assertThat(full.out()).contains("waybill.spool.max.bytes", "reading stopped at line");

        drain(0);

        List<String> stored = stored(topic);
        assertThat(stored).isNotEmpty().isEqualTo(lines.subList(0, stored.size()));
        assertThat(full.out()).contains(" " + stored.size() + " still on disk");
    }

    @Test
    void drainKeepsToTheOwnersLimit() throws IOException {
        String limit = "-Xwaybill.spool.max.bytes=1048576";
        exits(4, Run.piping("a\n", "produce", "-b", NO_KAFKA, "-t", "t", "--spool", dir, limit));

        spool(4, "drain", "-b", NO_KAFKA, "--max-block-ms", "100");

        assertThat(files("").stream().mapToLong(file -> file.toFile().length()).sum())
                .isLessThan(1_048_576);
    }

    @Test
    void produceRefusesAFolderOfOtherFiles() throws IOException {
        Path notes = Files.writeString(Files.createDirectory(Path.of(dir)).resolve("notes.txt"), "mine");

        Run run = exits(2, Run.piping("a\n", "produce", "-b", NO_KAFKA, "-t", "t", "--spool", dir));

        assertThat(run.err()).contains(dir, "notes.txt");
        assertThat(files("")).containsExactly(notes);
    }

    @Test
    void damageIsNeverASuccessUntilItsFilesAreDeleted() throws IOException {
        String topic = SharedKafka.newTopic(1);
        leaveBehind(record(topic, null, "before"), record(topic, null, "victim"), record(topic, null, "after"));
        for (Path file : files(".segment")) {
            Files.writeString(file, Files.readString(file, ISO_8859_1).replace("victim", "victin"), ISO_8859_1);
        }
        assertThat(spool(1, "export").out()).contains("before", "after").doesNotContain("victi");

        Run drain = Run.waybill("spool", "drain", "-b", SharedKafka.address(), dir);

        assertThat(drain.status()).as("%s", drain).isIn(ExitStatus.FAILED, ExitStatus.UNKNOWN);
        assertThat(drain.out()).contains("2 written", "bytes of the spool are damaged");
        assertThat(stored(topic)).containsExactly("before", "after");
        assertThat(spool(0, "status").out()).contains("damaged");
        for (Path file : files(".damaged")) {
            Files.delete(file);
        }
        assertThat(drain(0).out()).doesNotContain("damaged");
    }

    @ParameterizedTest
    @CsvSource({
        "--sandbox, throw",
        "--dry-run, no effect",
        "-b127.0.0.1:1 --atomic, transaction",
        "-b127.0.0.1:1 --resume=r, transaction",
        "-b127.0.0.1:1 -Xacks=1, idempotence"
    })
    void whatCannotGoWithASpoolIsRefusedAndMakesNoFolder(String flags, String reason) {
        String[] args = Stream.concat(Stream.of("produce", "-t", "t", "--spool", dir), Stream.of(flags.split(" ")))
                .toArray(String[]::new);

        assertThat(exits(2, Run.piping("a\n", args)).err()).contains(reason);
        assertThat(parent).isEmptyDirectory();
    }

    @Test
    void aFolderThatIsNoSpoolIsLeftAlone() throws IOException {
        assertThat(drain(2).err()).contains("no such folder");
        Files.createDirectory(Path.of(dir));
        assertThat(drain(2).err()).contains("not a spool");
        assertThat(Path.of(dir)).isEmptyDirectory();
        assertThat(exits(2, Run.waybill("spool")).out()).contains("status", "drain", "export", "discard");
    }

    private List<Path> files(String suffix) throws IOException {
        try (Stream<Path> all = Files.list(Path.of(dir))) {
            return all.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    private WaybillProducer<byte[], byte[]> spooling() {
        return ProducerSettings.newProducer(Map.of("bootstrap.servers", NO_KAFKA, ProducerSettings.SPOOL, dir));
    }

    @SafeVarargs
    private void leaveBehind(ProducerRecord<byte[], byte[]>... records) {
        try (var producer = spooling()) {
            for (var record : records) {
                producer.sendAsync(record).join();
            }
        }
    }

    private static ProducerRecord<byte[], byte[]> record(String topic, String key, String value) {
        return new ProducerRecord<>(topic, key == null ? null : key.getBytes(UTF_8), value.getBytes(UTF_8));
    }

    private Run drain(int status) {
        return spool(status, "drain", "-b", SharedKafka.address());
    }

    private Run spool(int status, String... words) {
        return exits(
                status,
                Run.waybill(Stream.of(List.of("spool"), List.of(words), List.of(dir))
                        .flatMap(List::stream)
                        .toArray(String[]::new)));
    }

    private static Run exits(int status, Run run) {
        assertThat(run.status()).as("%s", run).isEqualTo(status);
        return run;
    }

    private static List<String> stored(String topic) {
        return SharedKafka.get().read(topic).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }
}
