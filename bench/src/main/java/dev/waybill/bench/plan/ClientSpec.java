package dev.waybill.bench.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * A client with its settings.
 *
 * @param settings {@code key=value} in the client's own terms; the last value of a key wins
 */
public record ClientSpec(String name, Kind kind, List<String> settings) {
    /** The code that sends. */
    public enum Kind {
        WAYBILL,
        TOPIC_WRITER,
        KAFKA_PRODUCER,
        LIBRDKAFKA,
        CEILING
    }

    static ClientSpec of(String name, Kind kind, String... settings) {
        return new ClientSpec(name, kind, List.of(settings));
    }

    /** Returns this client with more settings. */
    public ClientSpec with(List<String> more) {
        List<String> all = new ArrayList<>(settings);
        all.addAll(more);
        return new ClientSpec(name, kind, List.copyOf(all));
    }

    /** Whether this runs on the JVM. */
    public boolean isJava() {
        return kind != Kind.LIBRDKAFKA;
    }

    /** Whether this is another project's producer. */
    public boolean isPeer() {
        return kind == Kind.KAFKA_PRODUCER || kind == Kind.LIBRDKAFKA;
    }

    /** Whether this is Waybill, through either of its interfaces. */
    public boolean isOurs() {
        return kind == Kind.WAYBILL || kind == Kind.TOPIC_WRITER;
    }
}
