package dev.waybill.cli.produce;

import static dev.waybill.cli.produce.Loads.committed;
import static dev.waybill.cli.produce.Loads.eventually;
import static dev.waybill.cli.produce.Loads.into;
import static dev.waybill.cli.produce.Loads.logged;
import static dev.waybill.cli.produce.Loads.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.support.Child;
import dev.waybill.cli.support.Run;
import dev.waybill.cli.support.SharedKafka;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@DisabledOnOs(OS.WINDOWS)
class FollowTest {
    @TempDir
    Path folder;

    private String topic;
    private Path log;

    @BeforeEach
    void createLog() throws IOException {
        topic = SharedKafka.newTopic(1);
        log = Files.createFile(folder.resolve("app.log"));
    }

    @Test
    void sendsFinishedLinesThroughRotationAndTruncation() throws IOException {
        Files.writeString(folder.resolve("app.log.9"), "long ago\n");
        Files.setLastModifiedTime(folder.resolve("app.log.9"), FileTime.fromMillis(0));
        append(log, "a\nha");
        Run run = follow();
        awaitCommitted("a");

        append(log, "lf\n");
        Path rotated = Files.move(log, folder.resolve("app.log.1"));
        append(log, "new\ncut");
        append(rotated, "late\n");
        awaitCommitted("a", "half", "late", "new");

        Files.writeString(log, "longer than what was there\n");
        awaitCommitted("a", "half", "late", "new", "longer than what was there");

        assertThat(stop(run)).contains("5 written, 1 not written", "at line 2: cut off");
    }

    @Test
    void linesThatOnlyACopyStillHoldsAreReadFromIt() throws IOException {
        append(log, "a\n");
        Run run = follow();
        awaitCommitted("a");

        Files.writeString(folder.resolve("app.log.1"), "a\nonly in the copy\n");
        Files.writeString(log, "b\n");

        awaitCommitted("a", "only in the copy", "b");
        assertThat(stop(run)).contains("3 written, 0 not written");
    }

    @Test
    void aResumedRunCatchesUpOnFilesThatWereRotatedAndCompressedMeanwhile() throws IOException {
        append(log, "n,m\n1,x\n");
        Run first = follow("--resume", topic, "--format=csv");
        awaitCommitted("{\"n\":\"1\",\"m\":\"x\"}");
        stop(first);

        try (OutputStream oldest = new GZIPOutputStream(Files.newOutputStream(folder.resolve("app.log.2.gz")))) {
            oldest.write("n,m\n1,x\n2,x\n".getBytes(UTF_8));
        }
        append(folder.resolve("app.log.1"), "n,m\n3,x\n");
        append(folder.resolve("app.log.bak"), "n,m\nnot ours,x\n");
        Files.writeString(log, "m,n\nx,4\n");
        Run second = follow("--resume", topic, "--format=csv");
        eventually().until(() -> committed(topic).size() >= 4);
        stop(second);
        append(log, "x,5\n");
        Run third = follow("--resume", topic, "--format=csv", "-c", "1");

        assertThat(third.status()).as("%s", third).isZero();
        assertThat(third.out()).startsWith("5 written, 0 not written");
        assertThat(committed(topic))
                .extracting(value -> value.replaceAll("\\D", ""))
                .containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void aResumedRunStartsATruncatedFileAfreshAndRefusesAnEditedOne() throws Exception {
        Files.writeString(log, "a\nb\n");
        assertThat(follow("--resume", topic, "-c", "2").status()).isZero();

        Files.writeString(log, "a\nB\nc\n");
        assertThat(follow("--resume", topic).status()).isEqualTo(2);

        Files.writeString(log, "c\n");
        Run afresh = follow("--resume", topic, "-c", "1");
        assertThat(afresh.status()).isZero();
        assertThat(afresh.err()).contains("truncated or removed");
        assertThat(committed(topic)).containsExactly("a", "b", "c");

        try (InputStream sample = FollowTest.class.getResourceAsStream("position-follow-v1.txt")) {
            assertThat(SharedKafka.get()
                            .admin()
                            .listConsumerGroupOffsets("waybill-resume-" + topic)
                            .partitionsToOffsetAndMetadata()
                            .get()
                            .values())
                    .extracting(OffsetAndMetadata::metadata)
                    .containsExactly(new String(sample.readAllBytes(), UTF_8).strip());
        }
    }

    @Test
    @Tag("slow")
    void eachLineIsVisibleOnceThroughKillsAndRotations() throws IOException {
        Random random = new Random(Long.getLong("seed", 3));
        List<String> lines = numbered(16_000);
        for (int round = 0; round < 16; round += 2) {
            try (Fault writes = SharedKafka.get()
                            .proxy()
                            .client(topic)
                            .api(Api.PRODUCE)
                            .count();
                    Child child = Child.waybill(
                            into(topic, "--follow", "--resume", topic, "--rate", "1500", log.toString()))) {
                appendAndRotate(lines, round, random);
                writes.awaitHit();
                appendAndRotate(lines, round + 1, random);
                int enough = Math.min(logged(topic).size() + random.nextInt(3000), 1000 * (round + 1));
                eventually().until(() -> logged(topic).size() >= enough);
                child.kill();
            }
        }
        Run last = follow("--resume", topic);
        eventually().until(() -> committed(topic).contains("line 16000"));

        assertThat(stop(last)).startsWith("16000 written, 0 not written");
        assertThat(committed(topic)).isEqualTo(lines);
    }

    /** The first file stays until a position in it has been committed, since a load starts at the live file. */
    private void appendAndRotate(List<String> lines, int round, Random random) throws IOException {
        append(log, String.join("\n", lines.subList(1000 * round, 1000 * (round + 1))) + "\n");
        eventually().until(() -> !committed(topic).isEmpty());
        Path rotated = folder.resolve("app.log-202401" + (10 + round));
        int how = random.nextInt(3);
        if (how == 0) {
            Files.move(log, rotated);
        } else if (how == 1) {
            Files.copy(log, rotated);
        } else {
            return;
        }
        Files.writeString(log, "");
    }

    private Run follow(String... flags) {
        return Run.start(
                InputStream.nullInputStream(),
                into(
                        topic,
                        Stream.concat(Stream.of(flags), Stream.of("--follow", log.toString()))
                                .toArray(String[]::new)));
    }

    private void awaitCommitted(String... values) {
        eventually().untilAsserted(() -> assertThat(committed(topic)).containsExactly(values));
    }

    private static String stop(Run run) {
        run.signal(ExitStatus.TERMINATED);
        assertThat(run.status()).as("%s", run).isEqualTo(143);
        return run.out();
    }

    private static void append(Path file, String text) throws IOException {
        Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
