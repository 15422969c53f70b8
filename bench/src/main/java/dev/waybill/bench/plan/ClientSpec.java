package dev.waybill.bench.plan;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A client with its settings.
 *
 * @param settings {@code key=value} in the client's own terms
 */
public record ClientSpec(String name, Kind kind, List<String> settings) {
    private static final String BASELINE = "-baseline";

    /** The code that sends. */
    public enum Kind {
        WAYBILL,
        TOPIC_WRITER,
        SPOOL,
        SYNCED_FILE,
        SQLITE,
        KAFKA_PRODUCER,
        LIBRDKAFKA,
        CEILING
    }

    static ClientSpec of(String name, Kind kind, String... settings) {
        return new ClientSpec(name, kind, List.of(settings));
    }

    /** Returns this client with more settings, which replace those of the same keys. */
    public ClientSpec with(List<String> more) {
        Map<String, String> byKey = new LinkedHashMap<>();
        Stream.concat(settings.stream(), more.stream())
                .forEach(setting -> byKey.put(setting.split("=", 2)[0], setting));
        return new ClientSpec(name, kind, List.copyOf(byKey.values()));
    }

    ClientSpec with(String... more) {
        return with(List.of(more));
    }

    /** Returns this client as another build of Waybill runs it. */
    ClientSpec asBaseline() {
        return new ClientSpec(name + BASELINE, kind, settings);
    }

    /** Whether this is the other build of Waybill, with which the current one is compared. */
    public boolean isBaseline() {
        return name.endsWith(BASELINE);
    }

    /** Whether this runs on the JVM. */
    public boolean isJava() {
        return kind != Kind.LIBRDKAFKA;
    }

    /** Whether this is another project's producer. */
    public boolean isPeer() {
        return kind == Kind.KAFKA_PRODUCER || kind == Kind.LIBRDKAFKA;
    }

    /** Whether it keeps records in files. */
    public boolean usesDisk() {
        return kind == Kind.SPOOL || !reachesKafka();
    }

    /** Whether its records end in the topic. */
    public boolean reachesKafka() {
        return kind != Kind.SYNCED_FILE && kind != Kind.SQLITE;
    }

    /** Whether this is Waybill, through any of its interfaces. */
    public boolean isOurs() {
        return kind == Kind.WAYBILL || kind == Kind.TOPIC_WRITER || kind == Kind.SPOOL;
    }
}
