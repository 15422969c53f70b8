package dev.waybill.cli.produce;

import static dev.waybill.cli.produce.Loads.committed;
import static dev.waybill.cli.produce.Loads.eventually;
import static dev.waybill.cli.produce.Loads.into;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.cli.produce.Loads.Pipe;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.support.Child;
import dev.waybill.cli.support.Run;
import dev.waybill.cli.support.SharedKafka;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Traffic;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads without a transaction, judged by what Kafka's own consumer reads back. */
@Execution(ExecutionMode.CONCURRENT)
class ProduceTest {
    @TempDir
    Path folder;

    @Test
    void aMillionLinesReadBackIdenticalAndInOrder() throws IOException {
        int count = 1_000_000;
        String topic = SharedKafka.newTopic(4);
        Path file = folder.resolve("million.tsv");
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (int i = 0; i < count; i++) {
                out.write(i + "\t" + valueOf(i) + "\n");
            }
        }

        Run run = Run.waybill(into(topic, "--property", "parse.key=true", file.toString()));

        assertThat(run.out()).startsWith("1000000 written, 0 not written, 0 unknown");
        BitSet intact = new BitSet();
        int[] latest = {-1, -1, -1, -1};
        int[] records = {0};
        SharedKafka.get().read(topic, IsolationLevel.READ_UNCOMMITTED, record -> {
            int i = Integer.parseInt(new String(record.key(), UTF_8));
            intact.set(
                    i,
                    i > latest[record.partition()]
                            && Arrays.equals(record.value(), valueOf(i).getBytes(UTF_8)));
            latest[record.partition()] = i;
            records[0]++;
        });
        assertThat(records[0]).isEqualTo(count);
        assertThat(intact.cardinality()).isEqualTo(count);
    }

    private static String valueOf(int i) {
        return "é".repeat(i % 7) + Integer.toHexString(i * 31);
    }

    @Test
    void envelopesCarryEveryPartOfARecordToTheirOwnTopics() {
        String first = SharedKafka.newTopic(3);
        String second = SharedKafka.newTopic(1);
        String input = "{\"topic\":\"" + first + "\",\"partition\":2,\"timestamp\":1234,\"headers\":{\"h\":\"v\"},"
                + "\"key\":\"k\",\"value\":null}\n{\"topic\":\"" + second + "\",\"value\":\"\"}\n{\"value\":1}\n";

        Run run = Run.piping(input, "produce", "-b", SharedKafka.address(), "--format=jsonl", "--keep-partitions");

        assertThat(run.out()).contains("2 written, 1 not written", "at line 3: the envelope names no topic");
        assertThat(SharedKafka.get().read(first))
                .extracting(
                        ConsumerRecord::partition,
                        ConsumerRecord::timestamp,
                        record -> new String(record.headers().lastHeader("h").value(), UTF_8),
                        ConsumerRecord::value)
                .containsExactly(tuple(2, 1234L, "v", null));
        assertThat(committed(second)).containsExactly("");
    }

    @Test
    void refusedAndOversizedLinesAreSavedAndCanBeSentAgain() throws IOException {
        String strict = SharedKafka.newTopic(1, Map.of("max.message.bytes", "2000"));
        String roomy = SharedKafka.newTopic(1, Map.of("max.message.bytes", "4000000"));
        String refused = "r".repeat(3000);
        String oversized = "o".repeat(2_000_000);
        String rejects = folder.resolve("rejects.jsonl").toString();

        Run run = Run.piping("a\n" + refused + "\nb\n" + oversized + "\nc\n", into(strict, "--rejects", rejects));
        Run again = Run.waybill(into(roomy, "--format", "jsonl", "-X", "max.request.size=4000000", rejects));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("3 written, 2 not written, 0 unknown", "at line 2", "at line 4", "2 saved in");
        assertThat(committed(strict)).containsExactly("a", "b", "c");
        assertThat(again.status()).as("%s", again).isZero();
        assertThat(committed(roomy)).containsExactlyInAnyOrder(refused, oversized);
    }

    @Test
    void aLostAcknowledgementWithoutRetriesIsUnknown() throws IOException {
        String topic = SharedKafka.newTopic(1);
        Path rejects = folder.resolve("rejects.jsonl");

        try (Fault lost = writesOf(topic).once().dropReply()) {
            Run run = Run.piping("a\n", into(topic, "-X", "retries=0", "--json", "--rejects", rejects.toString()));

            assertThat(lost.hits()).isOne();
            assertThat(run.status()).isEqualTo(3);
            assertThat(run.out())
                    .startsWith("{\"written\":0,\"not_written\":0,\"unknown\":1,")
                    .hasLineCount(1);
        }
        assertThat(Files.readString(rejects)).contains("\"outcome\":\"UNKNOWN\"", "\"value\":\"a\"");
        assertThat(committed(topic)).containsExactly("a");
    }

    @Test
    void withAcksZeroTheSummarySaysUnconfirmed() {
        String topic = SharedKafka.newTopic(1);

        Run run = Run.piping("a\n", into(topic, "--request-required-acks", "0"));

        assertThat(run.status()).isZero();
        assertThat(run.out()).contains("1 written", "unconfirmed");
        eventually().until(() -> committed(topic).equals(List.of("a")));
    }

    @ParameterizedTest
    @CsvSource({"--format=lines, 2, 3", "--atomic, 0, 1", "--resume=r, 0, 1"})
    void anUnreachableClusterIsNamedAndThePipeIsNotDrained(String flag, int notWritten, int stoppedAt)
            throws IOException {
        try (Socket reserved = new Socket();
                Pipe pipe = new Pipe("a\nb\n")) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String address = "127.0.0.1:" + reserved.getLocalPort();

            Run run = Run.start(pipe.in, "produce", "-b", address, "-t", "t", "--max-block-ms", "3000", flag);

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).contains("held up", address);
            assertThat(run.out())
                    .contains("0 written, " + notWritten + " not written, 0 unknown", "stopped at line " + stoppedAt);
        }
    }

    @Test
    void aStallIsNamedByTheCommandAndNotAgainByTheProducersLog() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                Child child = Child.waybill(
                        "produce", "-b", "localhost:" + silent.getLocalPort(), "-t", "t", "--max-block-ms", "3500")) {
            child.type("a\n");
            child.in().close();

            assertThat(child.status()).isEqualTo(1);
            assertThat(child.err()).contains("held up").doesNotContain("Stalled");
        }
    }

    @Test
    void aClusterThatDoesNotAnswerIsNamedBeforeAnyLineComes() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                Pipe pipe = new Pipe("")) {
            String address = "localhost:" + silent.getLocalPort();
            Run run = Run.start(pipe.in, "produce", "-b", address, "--format=jsonl");

            eventually().untilAsserted(() -> assertThat(run.err()).contains(address));
            pipe.end();

            assertThat(run.status()).isZero();
            assertThat(run.err())
                    .startsWith("warning: still waiting for an answer from the cluster: ")
                    .hasLineCount(1);
        }
    }

    @Test
    void aMissingTopicGetsTheNearestNamesAndIsNotCreated() throws Exception {
        SharedKafka.get().createTopic("invoices", 1, 1);

        Run run = Run.piping("a\n", into("invocies", "--no-create-topic", "--max-block-ms", "3000"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("did you mean invoices?");
        assertThat(SharedKafka.get().admin().listTopics().names().get()).doesNotContain("invocies");
    }

    @Test
    void aTopicThatTheBrokerCreatesIsAnnouncedAndSigtermDrains() throws IOException {
        try (Child child = Child.waybill(into("made-on-first-use"))) {
            child.type("a\nb\nhalf a li");
            eventually().until(() -> child.err().contains("warning: Topic made-on-first-use"));

            child.terminate();

            assertThat(child.status()).isEqualTo(143);
            assertThat(child.out()).contains("2 written, 0 not written, 0 unknown", "reading stopped at line 3");
            assertThat(committed("made-on-first-use")).containsExactly("a", "b");
        }
    }

    @Test
    void anInterruptWaitsForRecordsInFlight() throws IOException {
        String topic = SharedKafka.newTopic(1);
        try (Fault held = writesOf(topic).holdReply();
                Pipe pipe = new Pipe("a\n")) {
            Run run = Run.start(pipe.in, into(topic));
            held.awaitHit();

            run.signal(ExitStatus.INTERRUPTED);
            eventually().until(() -> run.err().contains("Interrupt again"));
            held.release();

            assertThat(run.status()).isEqualTo(130);
            assertThat(run.out()).contains("1 written, 0 not written, 0 unknown");
        }
    }

    @Test
    void aSecondInterruptStopsWaitingAndAdmitsTheDoubt() throws IOException {
        String topic = SharedKafka.newTopic(1);
        try (Fault held = writesOf(topic).holdReply();
                Pipe pipe = new Pipe("a\n")) {
            Run run = Run.start(pipe.in, into(topic));
            held.awaitHit();

            run.signal(ExitStatus.INTERRUPTED);
            run.signal(ExitStatus.INTERRUPTED);

            assertThat(run.status()).isEqualTo(130);
            assertThat(run.out()).contains("0 written, 0 not written, 1 unknown");
        }
    }

    @Test
    void aQuotaIsNamedWhileItHoldsTheLoadUp() throws Exception {
        String topic = SharedKafka.newTopic(1);
        ClientQuotaEntity client = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, topic));
        var slow = new ClientQuotaAlteration(client, List.of(new ClientQuotaAlteration.Op("producer_byte_rate", 1e4)));
        var admin = SharedKafka.get().admin();
        admin.alterClientQuotas(List.of(slow)).all().get();
        eventually()
                .until(() -> admin.describeClientQuotas(ClientQuotaFilter.all())
                        .entities()
                        .get()
                        .containsKey(client));
        byte[] input = ("x".repeat(999) + "\n").repeat(5000).getBytes(UTF_8);

        Run run = Run.start(new ByteArrayInputStream(input), into(topic));

        eventually().untilAsserted(() -> assertThat(run.err()).containsPattern("held up.*quota"));
        run.signal(ExitStatus.INTERRUPTED);
        run.signal(ExitStatus.INTERRUPTED);
        assertThat(run.status()).isEqualTo(130);
    }

    @Test
    void crc32PlacesKeysWhereKcatDoes() {
        String topic = SharedKafka.newTopic(7);

        Run.piping("apple:apple\npear:pear\nplum:plum\nfig:fig\n", into(topic, "-K:", "--partitioner", "crc32"));

        // As placed by kcat 1.7.1 with librdkafka 2.0.2.
        assertThat(SharedKafka.get().read(topic))
                .extracting(record -> new String(record.key(), UTF_8) + record.partition())
                .containsExactlyInAnyOrder("apple4", "pear0", "plum4", "fig0");
    }

    @Test
    void syncSendsOneRecordARequest() {
        String topic = SharedKafka.newTopic(1);
        try (Fault requests = writesOf(topic).count()) {
            Run.piping("a\nb\nc\nd\n", into(topic, "--sync"));

            assertThat(requests.hits()).isEqualTo(4);
        }
    }

    @Test
    void aRateSpreadsRecordsOut() {
        String topic = SharedKafka.newTopic(1);

        Run.piping("x\n".repeat(12), into(topic, "--rate", "20"));

        List<ConsumerRecord<byte[], byte[]>> records = SharedKafka.get().read(topic);
        assertThat(records.get(11).timestamp() - records.get(1).timestamp()).isGreaterThan(400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ack", "sasl.password", "value.serializer"})
    void aSettingThatWouldHaveNoEffectIsRefusedAndItsValueIsNotShown(String key) {
        Run run = Run.waybill(into("unused", "--partitioner=crc32", "-X", key + "=secret"));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(key).doesNotContain("secret");
    }

    @Test
    void interceptorsSeeEachRecordAsInTheConsoleProducer() {
        String topic = SharedKafka.newTopic(1, Map.of("max.message.bytes", "2000"));
        String input = "a\n" + "x".repeat(3000) + "\nb\n";

        Run run = Run.piping(input, into(topic, "-X", "interceptor.classes=" + Shouting.class.getName()));

        assertThat(run.out()).contains("2 written, 1 not written, 0 unknown", "at line 2");
        assertThat(committed(topic)).containsExactly("A", "B");
    }

    @Test
    void settingsThatContradictEachOtherAreAUsageError() {
        Run run = Run.piping("a\n", into("unused", "-X", "acks=1", "-X", "enable.idempotence=true"));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("acks");
    }

    private static Traffic writesOf(String client) {
        return SharedKafka.get().proxy().client(client).api(Api.PRODUCE);
    }

    /** Turns values to upper case. */
    public static final class Shouting implements ProducerInterceptor<byte[], byte[]> {
        @Override
        public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            String value = new String(record.value(), UTF_8).toUpperCase(Locale.ROOT);
            return new ProducerRecord<>(record.topic(), value.getBytes(UTF_8));
        }

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }
}
