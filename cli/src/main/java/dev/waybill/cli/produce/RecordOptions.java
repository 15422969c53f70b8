package dev.waybill.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.Overrides;
import dev.waybill.cli.shell.UsageException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that apply to every record, with kcat's letters. */
final class RecordOptions {
    @Option(
            names = {"-t", "--topic"},
            paramLabel = "TOPIC",
            description = "The topic. Optional when envelopes name theirs.")
    private @Nullable String topic;

    @Option(
            names = {"-p", "--partition"},
            paramLabel = "N",
            description = "Send every record to this partition.")
    private int partition = Entry.UNSET;

    @Option(
            names = {"-k", "--key"},
            paramLabel = "KEY",
            description = "The key of each record that has none.")
    private @Nullable String key;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "NAME=VALUE",
            description = "A header for every record. Repeatable.")
    private List<String> headers = new ArrayList<>();

    @Option(
            names = {"-Z", "--empty-as-null"},
            description = "Send an empty key or value as null (a tombstone).")
    private boolean emptyIsNull;

    @Nullable
    String topic() {
        return topic;
    }

    int partition() {
        return partition;
    }

    boolean hasFallbackKey() {
        return key != null;
    }

    /** With {@code topicRequired}, a record that ends up without a topic is a bad line. */
    Overrides overrides(boolean topicRequired) {
        if (topic != null && !Overrides.isLegalTopic(topic)) {
            throw new UsageException(Overrides.illegalTopic(topic));
        }
        if (partition < Entry.UNSET) {
            throw new UsageException("--partition is 0 or more");
        }
        List<Entry.Field> fields = new ArrayList<>();
        for (String header : headers) {
            int equals = header.indexOf('=');
            fields.add(
                    equals < 0
                            ? new Entry.Field(header.getBytes(UTF_8), null)
                            : new Entry.Field(
                                    header.substring(0, equals).getBytes(UTF_8),
                                    header.substring(equals + 1).getBytes(UTF_8)));
        }
        return new Overrides(
                topic, topicRequired, partition, key == null ? null : key.getBytes(UTF_8), fields, emptyIsNull);
    }
}
