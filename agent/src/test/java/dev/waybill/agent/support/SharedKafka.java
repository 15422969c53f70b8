package dev.waybill.agent.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.sandbox.Sandbox;
import java.util.List;
import java.util.stream.IntStream;

/** One broker for all the tests of a JVM, which ends with it. */
public final class SharedKafka {
    public static final Sandbox KAFKA = Sandbox.builder().proxied().start();

    private SharedKafka() {}

    /** Creates a topic of one partition, and returns its name. */
    public static String newTopic(String name) {
        KAFKA.createTopic(name, 1, 1);
        return name;
    }

    /** The committed values, as Kafka's own consumer reads them. */
    public static List<String> values(String topic) {
        return KAFKA.readCommitted(topic).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    /** "0", "1", and so on. */
    public static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }
}
