package dev.waybill.cli.perf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.support.Run;
import dev.waybill.cli.support.SharedKafka;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Sandbox;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PerfCommandTest {
    private static final String RESULT =
            " sent, \\d+\\.\\d{6} records/sec \\(\\d+\\.\\d\\d MB/sec\\), \\d+\\.\\d\\d ms avg"
                    + " latency, \\d+\\.\\d\\d ms max latency, (\\d+) ms 50th, \\d+ ms 95th, \\d+ ms 99th, \\d+ ms 99.9th\\.\n";
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final Sandbox kafka = SharedKafka.get();
    private final String topic = "perf-" + UUID.randomUUID();

    @Test
    void sendsWhatItReportsInThePerfToolsWords() {
        Run run = start("--num-records 2000 --throughput -1 --record-size 50 --warmup-records 500"
                + " --key-distribution range --record-key-range 7 --producer-props acks=all linger.ms=1");

        assertThat(run.status()).as("%s", run).isZero();
        assertThat(run.out())
                .containsPattern("(?m)^2000 records" + RESULT + "1500 steady state records" + RESULT + "\\z");
        List<ConsumerRecord<byte[], byte[]>> stored = kafka.read(topic);
        assertThat(values(stored)).hasSize(2000).doesNotHaveDuplicates().allMatch(value -> value.matches("[A-Z]{50}"));
        assertThat(stored).allMatch(record -> new String(record.key(), UTF_8).equals("" + record.offset() % 7));
    }

    @Test
    void transactionsAreCommitted() {
        Run run = start("--num-records 300 --throughput 1000 --payload-monotonic --transaction-duration-ms 100"
                + " --print-metrics");

        assertThat(run.status()).as("%s", run).isZero();
        // A retry counts as another send.
        assertThat(metric(run, "record-send-total") - metric(run, "record-retry-total"))
                .isEqualTo(300);
        List<ConsumerRecord<byte[], byte[]>> stored = kafka.readCommitted(topic);
        assertThat(values(stored))
                .isEqualTo(IntStream.range(0, 300).mapToObj(String::valueOf).toList());
        assertThat(stored.get(299).offset()).as("commit markers take offsets").isGreaterThan(299);
    }

    private static long metric(Run run, String name) {
        Matcher line = Pattern.compile(
                        "producer-metrics:" + name + ":\\{client-id=perf-producer-client} +: (\\d+)\\.000")
                .matcher(run.out());
        assertThat(line.find()).as("%s", run).isTrue();
        return Long.parseLong(line.group(1));
    }

    @Test
    void aPayloadFileFromWindowsGivesItsLines(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("payloads"), "\uFEFFthé\r\n\r\ncafé\r\n");

        Run run = start("--num-records 50 --throughput -1", "--payload-file", file.toString());

        assertThat(run.status()).as("%s", run).isZero();
        assertThat(values(kafka.read(topic))).hasSize(50).containsOnly("thé", "café");
    }

    @Test
    void refusedRecordsAreCountedAndFailTheRun() {
        Run run = start("--num-records 3 --throughput -1 --record-size 2000 -X max.request.size=1000");

        assertThat(run.status()).isEqualTo(ExitStatus.FAILED);
        assertThat(run.out()).contains("0 written, 3 not written, 0 unknown", "3 x ", "max.request.size");
        assertThat(run.out()).containsPattern("(?m)^0 records" + RESULT + "\\z");
    }

    @Test
    void anAbortedTransactionsRecordsAreNotWritten(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("payloads"), "a\nb\nc\nd\ne\nf\ng\n" + "x".repeat(2000));

        Run run = start(
                "--num-records 100 --throughput -1 --transaction-duration-ms 50000 -X max.request.size=1000",
                "--payload-file",
                file.toString());

        assertThat(run.status()).as("%s", run).isEqualTo(ExitStatus.FAILED);
        assertThat(run.out()).containsPattern("(?m)^0 written, \\d+ not written, 0 unknown");
        assertThat(kafka.readCommitted(topic)).isEmpty();
    }

    @Test
    void anUnansweredRecordIsUnknown() {
        try (Fault silence =
                kafka.proxy().client("perf-producer-client").api(Api.PRODUCE).holdReply()) {
            Run run = start("--num-records 1 --throughput 1 --record-size 1");
            silence.awaitHit();
            await().atMost(TIMEOUT).until(() -> run.err().contains("still waiting"));
            new Thread(() -> run.signal(ExitStatus.INTERRUPTED)).start();
            run.signal(ExitStatus.INTERRUPTED);

            assertThat(run.status()).isEqualTo(ExitStatus.INTERRUPTED);
            assertThat(run.out()).contains("0 written, 0 not written, 1 unknown");
        }
    }

    @Test
    void beingFencedAfterAnUnansweredCommitIsUnknown() {
        String flags = "--num-records 1 --throughput -1 --payload-monotonic --transactional-id " + topic;
        Run run;
        try (Fault lost = kafka.proxy().client(topic).api(Api.END_TXN).dropReply()) {
            run = start(flags + " -X client.id=" + topic);
            lost.awaitHit();
            Run.waybill(args(flags));
        }

        assertThat(run.status()).as("%s", run).isEqualTo(ExitStatus.UNKNOWN);
        assertThat(values(kafka.readCommitted(topic))).containsExactly("0", "0");
    }

    @Test
    void aSignalDrainsAndReports() {
        Run run = start("--num-records 1000000 --throughput 500 --record-size 10 --reporting-interval 100");
        await().atMost(TIMEOUT)
                .untilAsserted(() -> assertThat(run.out())
                        .containsPattern("[1-9]\\d* records sent, \\d+\\.\\d records/sec .* ms max latency\\.\n"));

        run.signal(ExitStatus.TERMINATED);

        assertThat(run.status()).isEqualTo(ExitStatus.TERMINATED);
        int stored = kafka.read(topic).size();
        assertThat(run.out())
                .contains(stored + " written, 0 not written, 0 unknown; " + (1_000_000 - stored) + " never sent");
    }

    /** Timed from each send instead, only the few records that fit the buffer would show the stall. */
    @Test
    void latencyIncludesTheTimeThatARecordWasOverdue() {
        Run run;
        try (Fault stall = kafka.proxy()
                .client("perf-producer-client")
                .api(Api.PRODUCE)
                .once()
                .holdReply()) {
            run = start("--num-records 200 --throughput 2000 --record-size 20000 --reporting-interval 100"
                    + " -X buffer.memory=200000");
            stall.awaitHit();
            long before = run.out().lines().count();
            await().atMost(TIMEOUT).until(() -> run.out().lines().count() >= before + 8);
        }

        assertThat(run.status()).as("%s", run).isZero();
        Matcher result = Pattern.compile("200 records" + RESULT).matcher(run.out());
        assertThat(result.find()).isTrue();
        assertThat(Integer.parseInt(result.group(1))).as("the median in ms").isGreaterThanOrEqualTo(500);
    }

    @ParameterizedTest
    @CsvSource({
        "--num-records 1 --throughput -1, exactly one of",
        "--num-records 1 --throughput -1 --record-size 1 --payload-monotonic, exactly one of",
        "--num-records 0 --throughput -1 --record-size 1, --num-records",
        "--num-records 1 --throughput 0 --record-size 1, --throughput",
        "--num-records 1 --throughput -1 --record-size -1, --record-size",
        "--num-records 1 --throughput -1 --record-size 1 --warmup-records 1, --warmup-records",
        "--num-records 1 --throughput -1 --record-size 1 --key-distribution range, --record-key-range",
        "--num-records 1 --throughput -1 --payload-file absent, no such file",
        "--num-records 1 --throughput -1 --record-size 1 -X acks=2, acks",
        "--num-records 1 --throughput -1 --record-size 1 -X acks=2 linger=5, is not a producer setting"
    })
    void wrongUsageIsNamed(String flags, String named) {
        Run run = Run.waybill(args(flags));

        assertThat(run.status()).isEqualTo(ExitStatus.USAGE);
        assertThat(run.err()).contains(named);
    }

    private Run start(String flags, String... more) {
        kafka.createTopic(topic, 1, 1);
        return Run.start(InputStream.nullInputStream(), args(flags, more));
    }

    private String[] args(String flags, String... more) {
        String line = "perf --bootstrap-server " + kafka.bootstrapServers() + " --topic " + topic + " " + flags;
        return Stream.concat(Pattern.compile(" ").splitAsStream(line), Stream.of(more))
                .toArray(String[]::new);
    }

    private static List<String> values(List<ConsumerRecord<byte[], byte[]>> records) {
        return records.stream().map(record -> new String(record.value(), UTF_8)).toList();
    }
}
