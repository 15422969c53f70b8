package dev.waybill.cli.produce;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.support.Child;
import dev.waybill.cli.support.Run;
import dev.waybill.cli.support.SharedKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Gives Kafka's console producer and ours the same words and the same input, and compares the topics. */
@Execution(ExecutionMode.CONCURRENT)
class ConsoleProducerParityTest {
    private static final String THEIRS = "org.apache.kafka.tools.ConsoleProducer";

    @TempDir
    Path folder;

    @Test
    void knowsEveryFlagInItsHelp() throws IOException {
        try (Child theirs = Child.of(THEIRS, "--help")) {
            theirs.status();
            List<String> flags = Pattern.compile("(?m)^--[a-z][a-z.-]+")
                    .matcher(theirs.out() + theirs.err())
                    .results()
                    .map(match -> match.group())
                    .toList();

            assertThat(flags).hasSizeGreaterThan(20);
            assertThat(flags)
                    .allSatisfy(flag -> assertThat(
                                    Run.waybill("produce", flag + "=1").err())
                            .doesNotContain("Unknown option"));
        }
    }

    @Test
    void plainLinesWithEveryTuningFlag() throws IOException {
        assertSameTopics(1, 5, "one\r\n\n  spaced\t \nnaïve 😀\nlast", """
                --timeout 5 --request-timeout-ms 20000 --message-send-max-retries 9 --socket-buffer-size 65536 \
                --request-required-acks -1 --batch-size 100 --max-partition-memory-bytes 200 --sync \
                --max-memory-bytes 1000000 --max-block-ms 50000 --retry-backoff-ms 10 --metadata-expiry-ms 9000 \
                --line-reader org.apache.kafka.tools.LineMessageReader --compression-codec""");
    }

    @Test
    void keysHeadersAndNullsInTheOldSpellings() throws IOException {
        Path config = Files.writeString(folder.resolve("producer.properties"), "request.timeout.ms=20000\n");
        assertSameTopics(
                5,
                6,
                "a:1,b:2:3\tk1\tv\tmore\nNULL\tk2\tNULL\na:NULL,:,\tk3\t\na:1,a:2\t\tv\nh:é\tclé\tv\nh:\tk6\tNULL \n",
                "--property parse.key=true --property parse.headers=true --property null.marker=NULL"
                        + " --producer-property acks=all --producer.config " + config);
    }

    @Test
    void ownSeparatorsAndIgnoredErrorsInTheNewSpellings() throws IOException {
        Path config = Files.writeString(folder.resolve("reader.properties"), """
                parse.key=true
                parse.headers=TRUE
                key.separator=overridden
                headers.delimiter=>>
                headers.separator=[;&]+
                headers.key.separator==
                null.marker=~
                """);
        assertSameTopics(
                1,
                7,
                "a=1;&b=2>>k::v::w\nbare\nk::v\nnoequals;x=~>>v\n>>::\n\n;a=1;;>>~::~\n",
                "--reader-config " + config + " --reader-property key.separator=:: --reader-property ignore.error=true"
                        + " --command-property request.timeout.ms=20000 --compression-codec zstd");
    }

    private static void assertSameTopics(int partitions, int records, String input, String flags) throws IOException {
        String theirTopic = SharedKafka.newTopic(partitions);
        String ourTopic = SharedKafka.newTopic(partitions);
        try (Child theirs = Child.of(THEIRS, words(theirTopic, flags).toArray(String[]::new))) {
            theirs.type(input);
            theirs.in().close();
            List<String> ourWords = words(ourTopic, flags);
            ourWords.add(0, "produce");
            Run ours = Run.piping(input, ourWords.toArray(String[]::new));

            assertThat(ours.status()).as("%s", ours).isZero();
            assertThat(theirs.status()).as("%s", theirs).isZero();
        }
        assertThat(contents(ourTopic)).hasSize(records).isEqualTo(contents(theirTopic));
    }

    private static List<String> words(String topic, String flags) {
        List<String> words = new ArrayList<>(List.of("--bootstrap-server", SharedKafka.address(), "--topic", topic));
        words.addAll(List.of(flags.split(" ")));
        return words;
    }

    private static List<String> contents(String topic) {
        return SharedKafka.get().read(topic).stream()
                .map(ConsoleProducerParityTest::describe)
                .toList();
    }

    private static String describe(ConsumerRecord<byte[], byte[]> record) {
        return record.partition() + " " + Arrays.toString(record.key()) + Arrays.toString(record.value())
                + Arrays.toString(record.headers().toArray());
    }
}
