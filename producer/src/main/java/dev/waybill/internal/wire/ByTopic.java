package dev.waybill.internal.wire;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;

/** Converts between flat collections of partitions and the wire's partitions nested within topics. */
final class ByTopic {
    private ByTopic() {}

    /** Splits {@code items} into non-empty groups of one topic each, in order of first appearance. */
    static <T> Collection<List<T>> group(Collection<T> items, Function<T, ?> topic) {
        Map<Object, List<T>> groups = new LinkedHashMap<>();
        for (T item : items) {
            groups.computeIfAbsent(topic.apply(item), unused -> new ArrayList<>())
                    .add(item);
        }
        return groups.values();
    }

    /** Reads an error code for each partition, and insists that they are exactly those {@code asked} about. */
    static Map<TopicPartition, ErrorCode> readErrors(WireReader in, Collection<TopicPartition> asked) {
        return read(in, asked, in::error);
    }

    /** As {@link #readErrors}, for any answer. */
    static <T> Map<TopicPartition, T> read(WireReader in, Collection<TopicPartition> asked, Supplier<T> readAnswer) {
        Map<TopicPartition, T> answers = new LinkedHashMap<>();
        Set<TopicPartition> unanswered = new HashSet<>(asked);
        in.eachStruct(() -> {
            String topic = in.string();
            in.eachStruct(() -> {
                TopicPartition partition = new TopicPartition(topic, in.int32());
                if (!unanswered.remove(partition)) {
                    throw notAsked();
                }
                answers.put(partition, readAnswer.get());
            });
        });
        if (!unanswered.isEmpty()) {
            throw leftOut(unanswered.size());
        }
        return Collections.unmodifiableMap(answers);
    }

    static MalformedReplyException notAsked() {
        return new MalformedReplyException("it answers for a partition twice, or for one that was not asked about");
    }

    static MalformedReplyException leftOut(int partitions) {
        return new MalformedReplyException("it leaves out " + partitions + " of the partitions asked about");
    }
}
