package dev.waybill.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.support.SharedKafka;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** What the tests of loads on the shared broker have in common. */
final class Loads {
    private Loads() {}

    /** The arguments of a load into this topic. Its client id is the topic's name, so a fault can pick it out. */
    static String[] into(String topic, String... flags) {
        return Stream.concat(
                        Stream.of("produce", "-b", SharedKafka.address(), "-t", topic, "-X", "client.id=" + topic),
                        Stream.of(flags))
                .toArray(String[]::new);
    }

    /** What a read_committed consumer finds. */
    static List<String> committed(String topic) {
        return values(SharedKafka.get().readCommitted(topic));
    }

    /** What is in the log, aborted and open transactions included. */
    static List<String> logged(String topic) {
        return values(SharedKafka.get().read(topic));
    }

    static List<String> values(List<ConsumerRecord<byte[], byte[]>> records) {
        return records.stream().map(record -> new String(record.value(), UTF_8)).toList();
    }

    static List<String> numbered(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(i -> "line " + i).toList();
    }

    static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100));
    }

    /** A standard input that stays open, and silent, until it is closed. */
    static final class Pipe implements AutoCloseable {
        private final PipedOutputStream out = new PipedOutputStream();
        final InputStream in;

        Pipe(String first) throws IOException {
            in = new PipedInputStream(out, 1 << 16);
            write(first);
        }

        void write(String text) throws IOException {
            out.write(text.getBytes(UTF_8));
            out.flush();
        }

        void end() throws IOException {
            out.close();
        }

        @Override
        public void close() throws IOException {
            end();
        }
    }
}
