package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Slice;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the flags say about every record, whatever its format. */
public final class Overrides {
    private static final Pattern LEGAL_TOPIC = Pattern.compile("[a-zA-Z0-9._-]{1,249}");

    private final @Nullable String topic;
    private final boolean topicRequired;
    private final int partition;
    private final byte @Nullable [] fallbackKey;
    private final List<Entry.Field> headers;
    private final boolean emptyIsNull;

    /** A null topic, or {@link Entry#UNSET} as the partition, leaves each record its own. */
    public Overrides(
            @Nullable String topic,
            boolean topicRequired,
            int partition,
            byte @Nullable [] fallbackKey,
            List<Entry.Field> headers,
            boolean emptyIsNull) {
        this.topic = topic;
        this.topicRequired = topicRequired;
        this.partition = partition;
        this.fallbackKey = fallbackKey;
        this.headers = List.copyOf(headers);
        this.emptyIsNull = emptyIsNull;
    }

    /** Whether Kafka allows a topic this name. */
    public static boolean isLegalTopic(String name) {
        return LEGAL_TOPIC.matcher(name).matches() && !name.equals(".") && !name.equals("..");
    }

    /** The words for a name that Kafka does not allow. */
    public static String illegalTopic(String name) {
        return "a topic's name is 1 to 249 ASCII letters, digits, '.', '_' or '-': \"" + name + "\" is not";
    }

    void applyTo(Entry entry) {
        if (topic != null) {
            entry.topic = topic;
        } else if (entry.topic == null) {
            entry.problem = topicRequired ? "the envelope names no topic, and --topic is not given" : null;
        } else if (!isLegalTopic(entry.topic)) {
            entry.problem = illegalTopic(entry.topic);
        }
        if (partition != Entry.UNSET) {
            entry.partition = partition;
        }
        if (emptyIsNull) {
            nullIfEmpty(entry.key);
            nullIfEmpty(entry.value);
        }
        if (fallbackKey != null && entry.key.isNull()) {
            entry.key.set(fallbackKey);
        }
        for (int i = 0; i < headers.size(); i++) {
            entry.headers.add(headers.get(i));
        }
    }

    private static void nullIfEmpty(Slice part) {
        if (part.length() == 0) {
            part.set(null);
        }
    }
}
