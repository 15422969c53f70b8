package dev.waybill.cli.produce;

import static dev.waybill.cli.produce.Loads.committed;
import static dev.waybill.cli.produce.Loads.eventually;
import static dev.waybill.cli.produce.Loads.into;
import static dev.waybill.cli.produce.Loads.logged;
import static dev.waybill.cli.produce.Loads.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.produce.Loads.Pipe;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.support.Child;
import dev.waybill.cli.support.Run;
import dev.waybill.cli.support.SharedKafka;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Sandbox;
import dev.waybill.sandbox.Traffic;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class ResumeTest {
    private static final String SAMPLE_INPUT = "a\t1\nnone\nb\t2\n";

    @TempDir
    Path folder;

    @Test
    void eachLineIsVisibleOnceAfterKillsAtEveryStepOfATransaction() throws IOException {
        Random random = new Random(Long.getLong("seed", 5));
        String topic = SharedKafka.newTopic(3);
        List<String> lines = numbered(100_000);
        String file = Files.write(folder.resolve("lines"), lines).toString();
        Traffic client = SharedKafka.get().proxy().client(topic);

        for (Api step : List.of(Api.PRODUCE, Api.TXN_OFFSET_COMMIT, Api.END_TXN, Api.END_TXN)) {
            try (Fault writes = client.api(Api.PRODUCE).count();
                    Child child = Child.waybill(resuming(topic, "--rate", "5000", file))) {
                writes.awaitHits(1 + random.nextInt(40));
                Traffic next = client.api(step).once();
                try (Fault held = random.nextBoolean() ? next.holdRequest() : next.holdReply()) {
                    held.awaitHit();
                    child.kill();
                }
            }
        }
        Run last = Run.waybill(resuming(topic, file));

        assertThat(last.status()).as("%s", last).isZero();
        assertThat(last.err()).contains("Resuming");
        assertThat(last.out()).startsWith("100000 written, 0 not written, 0 unknown");
        assertSameLines(committed(topic), lines);
        assertThat(logged(topic)).as("with the aborted records").hasSizeGreaterThan(lines.size());
    }

    @Test
    void ofTwoLoadersWithOneNameTheLaterFencesTheEarlier() throws IOException {
        String topic = SharedKafka.newTopic(3);
        List<String> lines = numbered(50_000);
        String file = Files.write(folder.resolve("lines"), lines).toString();
        Run slow = Run.start(InputStream.nullInputStream(), resuming(topic, "--rate", "500", file));
        eventually().until(() -> !committed(topic).isEmpty());

        Run fast = Run.waybill(resuming(topic, file));

        assertThat(fast.status()).as("%s", fast).isZero();
        assertThat(slow.status()).as("%s", slow).isIn(1, 3);
        assertThat(slow.out()).contains("another run took over");
        assertSameLines(committed(topic), lines);
    }

    @Test
    void aBrokerThatDiesMidLoadCostsNoLineAndRepeatsNone() throws IOException {
        List<String> lines = numbered(2000);
        String text = String.join("\n", lines) + "\n";
        try (Sandbox kafka = Sandbox.builder()
                        .setting("transaction.max.timeout.ms", "300000")
                        .start();
                Pipe pipe = new Pipe(text.substring(0, 5000))) {
            kafka.createTopic("t", 2, 1);
            String[] load = {"produce", "-b", kafka.bootstrapServers(), "-t", "t", "--resume", "r"};
            Run run = Run.start(pipe.in, load);
            eventually().until(() -> !kafka.readCommitted("t").isEmpty());
            int before = kafka.read("t").size();
            pipe.write(text.substring(5000, 10_000));
            eventually().until(() -> kafka.read("t").size() > before);

            kafka.kill(1);
            pipe.write(text.substring(10_000));
            pipe.end();
            kafka.start(1);

            assertThat(run.status()).as("%s", run).isZero();
            assertSameLines(Loads.values(kafka.readCommitted("t")), lines);

            // This is also the only broker that allows less than the 15 minutes which --atomic asks for first.
            Run atomic = Run.piping("a\n", "produce", "-b", kafka.bootstrapServers(), "-t", "t", "--atomic");
            assertThat(atomic.status()).as("%s", atomic).isZero();
            assertThat(atomic.err()).contains("must end within 225 s");
        }
    }

    @Test
    void aGrownInputCarriesOnAndAChangedOneIsRefused() {
        String topic = SharedKafka.newTopic(1);

        assertThat(Run.piping("a\nb\n", resuming(topic)).err()).contains("No position is saved");
        Run grown = Run.piping("a\nb\nc", resuming(topic));
        assertThat(grown.err()).contains("at line 3");
        assertThat(grown.out()).contains("3 written, 0 not written", "earlier runs wrote 2");
        assertThat(Run.piping("a\nb\nc", resuming(topic)).status()).isZero();

        assertRefused(Run.piping("a\nB\nc\nd\n", resuming(topic)), "has changed");
        assertRefused(Run.piping("a\n", resuming(topic)), "is shorter");
        assertRefused(Run.piping("a\nb\ncontinued\n", resuming(topic)), "no line end");
        assertThat(Run.piping("a\nb\nc\r\nd\n", resuming(topic)).status()).isZero();
        assertThat(committed(topic)).containsExactly("a", "b", "c", "d");
    }

    @Test
    void aLastLineThatIsStillBeingWrittenIsHeldBack() throws IOException {
        String topic = SharedKafka.newTopic(1);
        Path file = Files.writeString(folder.resolve("log"), "a\nha");
        // So that the run sees a file that has only just changed, however long it takes to get there.
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().plusSeconds(600)));
        String[] load = resuming(topic, file.toString());

        Run first = Run.start(InputStream.nullInputStream(), load);
        eventually().until(() -> first.err().contains("waiting up to"));
        Files.writeString(file, "l", StandardOpenOption.APPEND);

        assertThat(first.status()).as("%s", first).isZero();
        assertThat(first.err()).contains("line 2 is held back");
        assertThat(committed(topic)).containsExactly("a");

        Files.writeString(file, "f\nlast", StandardOpenOption.APPEND);
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(600)));
        assertThat(Run.waybill(load).status()).isZero();
        assertThat(committed(topic)).containsExactly("a", "half", "last");
    }

    @Test
    void aRefusedElementTakesNoOtherOfItsLineWithItAndHalfARejectIsDropped() throws IOException {
        String topic = SharedKafka.newTopic(1, Map.of("cleanup.policy", "compact"));
        Path rejects = Files.writeString(
                folder.resolve("rejects"), "{\"waybill_rejects\":1,\"value\":1}\n{\"waybill_rejects\":1,\"li");
        String[] load = resuming(topic, "--format=json", "--key-field=k", "--rejects=" + rejects);

        Run run = Run.piping("[{\"k\":1},{\"k\":null},{\"k\":2}]", load);

        assertThat(run.out()).contains("2 written, 1 not written");
        assertThat(Run.piping("[{\"k\":1},{\"k\":null},{\"k\":2}]\n{\"k\":3}", load)
                        .out())
                .contains("3 written, 1 not written");
        assertThat(committed(topic)).containsExactly("{\"k\":1}", "{\"k\":2}", "{\"k\":3}");
        assertThat(Files.readAllLines(rejects)).hasSize(2).allMatch(line -> line.endsWith("}"));
    }

    @Test
    void rowsThatAQuoteRanTogetherArePassedOnce() {
        String topic = SharedKafka.newTopic(1);
        String table = "a,b\n1,\"x\n2,y\"\n3,z\n";
        Run.piping(table, resuming(topic, "--format=csv"));

        assertThat(Run.piping(table + "4,w\n", resuming(topic, "--format=csv")).out())
                .contains("2 written, 2 not written");
        assertThat(committed(topic)).hasSize(2);
    }

    @Test
    void flagsThatFindMoreRecordsInTheLoadedPartAreRefused() {
        String topic = SharedKafka.newTopic(1);
        String input = "a:1\n\nb:2\n";
        Run.piping(input, resuming(topic, "-K:"));

        assertRefused(Run.piping(input, resuming(topic)), "split by other flags");
        assertThat(committed(topic)).containsExactly("1", "2");
    }

    @Test
    void aSignalCommitsTheWholeLinesThatWereRead() throws IOException {
        String topic = SharedKafka.newTopic(1);
        try (Pipe pipe = new Pipe("a\nb\nhal")) {
            Run run = Run.start(pipe.in, resuming(topic));
            eventually().until(() -> logged(topic).size() == 2);

            run.signal(ExitStatus.TERMINATED);

            assertThat(run.status()).isEqualTo(143);
            assertThat(run.out()).contains("2 written, 0 not written, 0 unknown");
        }
        assertThat(Run.piping("a\nb\nhalf\n", resuming(topic)).err()).contains("at line 3");
        assertThat(committed(topic)).containsExactly("a", "b", "half");
    }

    @Test
    void aSignalThatAlsoEndsTheFeederLeavesItsHalfLineOut() throws IOException {
        String topic = SharedKafka.newTopic(1);
        try (Pipe pipe = new Pipe("a\nhal")) {
            Run run = Run.start(pipe.in, resuming(topic));
            eventually().until(() -> logged(topic).size() == 1);

            run.signal(ExitStatus.TERMINATED);
            pipe.end();

            assertThat(run.status()).isEqualTo(143);
        }
        assertThat(committed(topic)).containsExactly("a");
    }

    @Test
    void aResumedLoadCommitsWhileItsPipeIsSilent() throws IOException {
        String topic = SharedKafka.newTopic(1);
        Run.piping("a\n", resuming(topic));
        try (Pipe pipe = new Pipe("a\nb\n")) {
            Run run = Run.start(pipe.in, resuming(topic));

            eventually().untilAsserted(() -> assertThat(committed(topic)).containsExactly("a", "b"));
            pipe.end();
            assertThat(run.status()).isZero();
        }
    }

    @Test
    @SuppressWarnings("removal") // There is no consumer here to hand out a membership.
    void aPositionThatIsStillBeingCommittedIsWaitedFor() throws IOException {
        String topic = SharedKafka.newTopic(1);
        Map<String, Object> config = Map.of("bootstrap.servers", SharedKafka.address(), "transactional.id", topic);
        try (var earlier = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
                Fault asked = SharedKafka.get()
                        .proxy()
                        .client(topic)
                        .api(Api.OFFSET_FETCH)
                        .count()) {
            earlier.initTransactions();
            earlier.beginTransaction();
            earlier.sendOffsetsToTransaction(
                    Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0, samplePosition())),
                    new ConsumerGroupMetadata("waybill-resume-" + topic));
            Run run = Run.start(
                    new ByteArrayInputStream((SAMPLE_INPUT + "c\t3\n").getBytes(UTF_8)),
                    resuming(topic, "--property", "parse.key=true"));

            asked.awaitHits(2);
            earlier.commitTransaction();

            assertThat(run.status()).isEqualTo(1);
            assertThat(committed(topic)).containsExactly("3");
        }
    }

    @Test
    void aCsvFileResumesUnderItsOwnHeaderOnly() {
        String topic = SharedKafka.newTopic(1);
        String[] load = resuming(topic, "--format", "csv");

        Run.piping("Title\r\nid,n\r\n1,x\r\n\r\n", load);
        assertRefused(Run.piping("Title\r\nID,n\r\n1,x\r\n\r\n2,y\r\n", load), "has changed");
        Run.piping("Title\r\nid,n\r\n1,x\r\n\r\n2,y\r\n", load);

        assertThat(committed(topic)).containsExactly("{\"id\":\"1\",\"n\":\"x\"}", "{\"id\":\"2\",\"n\":\"y\"}");
    }

    @Test
    void refusedRecordsAreLeftOutSavedOnceAndCountedEveryTime() throws IOException {
        String topic = SharedKafka.newTopic(1, Map.of("cleanup.policy", "compact", "max.message.bytes", "2000"));
        Path rejects = folder.resolve("rejects.jsonl");
        String[] load = resuming(topic, "-K:", "-H", "h=v", "--rejects", rejects.toString());
        String input = "a:1\nkeyless\nb:2\nbig:" + "x".repeat(3000) + "\nc:3\n";

        for (Run run : List.of(Run.piping(input, load), Run.piping(input, load))) {
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.out()).contains("3 written, 2 not written, 0 unknown", "at line 2");
        }
        assertThat(committed(topic)).containsExactly("1", "2", "3");
        assertThat(SharedKafka.get().readCommitted(topic))
                .allMatch(record -> record.headers().toArray().length == 1);
        assertThat(Files.readAllLines(rejects)).hasSize(2);
    }

    @Test
    void savesThePositionOfTheSample() throws Exception {
        String topic = SharedKafka.newTopic(1);

        Run.piping(SAMPLE_INPUT, resuming(topic, "--property", "parse.key=true"));

        String sample = samplePosition();
        eventually()
                .untilAsserted(() -> assertThat(SharedKafka.get()
                                .admin()
                                .listConsumerGroupOffsets("waybill-resume-" + topic)
                                .partitionsToOffsetAndMetadata()
                                .get())
                        .containsEntry(new TopicPartition(topic, 0), new OffsetAndMetadata(0, sample)));
    }

    @Test
    void resumesFromThePositionOfTheSampleButNotFromANewerFormat() throws Exception {
        String topic = SharedKafka.newTopic(1);
        String[] load = resuming(topic, "--property", "parse.key=true");

        save(topic, samplePosition().replace("resume/1", "resume/2"));
        assertRefused(Run.piping(SAMPLE_INPUT, load), "newer waybill");
        save(topic, samplePosition());
        Run run = Run.piping(SAMPLE_INPUT + "c\t3\n", load);

        assertThat(run.out()).contains("3 written, 1 not written", "at line 2: passed over");
        assertThat(committed(topic)).containsExactly("3");
    }

    @Test
    void aMissingRightIsNamedBeforeAnythingIsSent() throws Exception {
        String topic = SharedKafka.newTopic(1);
        String group = "waybill-resume-" + topic;
        AclBinding describeOnly = new AclBinding(
                new ResourcePattern(ResourceType.GROUP, group, PatternType.LITERAL),
                new AccessControlEntry("User:*", "*", AclOperation.DESCRIBE, AclPermissionType.ALLOW));
        var admin = SharedKafka.get().admin();
        admin.createAcls(List.of(describeOnly)).all().get();
        eventually()
                .until(() -> !admin.describeAcls(describeOnly.toFilter())
                        .values()
                        .get()
                        .isEmpty());

        assertRefused(Run.piping("a\n", resuming(topic)), "Read on group " + group);
        assertThat(logged(topic)).isEmpty();
    }

    private static String[] resuming(String topic, String... flags) {
        return into(
                topic,
                Stream.concat(Stream.of("--resume", topic), Stream.of(flags)).toArray(String[]::new));
    }

    private static void assertRefused(Run run, String words) {
        assertThat(run.status()).as("%s", run).isEqualTo(2);
        assertThat(run.err()).contains(words);
    }

    private static void assertSameLines(List<String> found, List<String> lines) {
        assertThat(found.size()).isEqualTo(lines.size());
        assertThat(found.stream().sorted().toList())
                .isEqualTo(lines.stream().sorted().toList());
    }

    private static void save(String topic, String position) throws Exception {
        SharedKafka.get()
                .admin()
                .alterConsumerGroupOffsets(
                        "waybill-resume-" + topic,
                        Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0, position)))
                .all()
                .get();
    }

    private static String samplePosition() throws IOException {
        try (InputStream in = ResumeTest.class.getResourceAsStream("position-v1.txt")) {
            return new String(in.readAllBytes(), UTF_8).strip();
        }
    }
}
