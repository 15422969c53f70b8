package dev.waybill.cli.produce.cluster;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.KafkaException;
import org.jline.utils.Levenshtein;

/** Looks for what the user may have meant by a topic that does not exist. */
final class SimilarTopics {
    private static final int MOST = 3;
    private static final int TIMEOUT_MS = 5000;

    private SimilarTopics() {}

    /** Advice if the cluster answers and lacks the topic. It blocks, for a few seconds at most. */
    static Optional<String> advice(Connection connection, String topic) {
        try {
            Set<String> existing = connection
                    .admin()
                    .listTopics(new ListTopicsOptions().timeoutMs(TIMEOUT_MS))
                    .names()
                    .get();
            if (existing.contains(topic)) {
                return Optional.empty();
            }
            List<String> nearest = nearest(topic, existing);
            return Optional.of("the cluster has no topic " + topic
                    + (nearest.isEmpty()
                            ? ", and none like it"
                            : "; did you mean " + String.join(" or ", nearest) + "?"));
        } catch (ExecutionException | KafkaException | IllegalStateException e) {
            // Only advice is lost: the producer itself reports a cluster that does not answer.
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    static List<String> nearest(String topic, Collection<String> existing) {
        String wanted = topic.toLowerCase(Locale.ROOT);
        int tolerance = Math.max(2, wanted.length() / 3);
        return existing.stream()
                .filter(name -> distance(wanted, name) <= tolerance || name.contains(topic))
                .sorted(Comparator.comparingInt((String name) -> distance(wanted, name))
                        .thenComparing(Comparator.naturalOrder()))
                .limit(MOST)
                .toList();
    }

    private static int distance(String wanted, String name) {
        return Levenshtein.distance(wanted, name.toLowerCase(Locale.ROOT));
    }
}
