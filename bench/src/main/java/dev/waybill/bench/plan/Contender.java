package dev.waybill.bench.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * A client with its settings.
 *
 * @param settings {@code key=value} in the client's own terms; the last value of a key wins
 */
public record Contender(String name, Kind kind, List<String> settings) {
    /** The code that sends. */
    public enum Kind {
        WAYBILL,
        TOPIC_WRITER,
        KAFKA_PRODUCER,
        LIBRDKAFKA,
        CEILING
    }

    static Contender of(String name, Kind kind, String... settings) {
        return new Contender(name, kind, List.of(settings));
    }

    /** Returns this contender with more settings. */
    public Contender with(List<String> more) {
        List<String> all = new ArrayList<>(settings);
        all.addAll(more);
        return new Contender(name, kind, List.copyOf(all));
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
