package dev.waybill.internal.spool.log;

import dev.waybill.delivery.SpoolStatus;
import dev.waybill.internal.spool.format.QueueId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** What a spool holds: its segments, its queues and its cluster. Any thread may look at the queues. */
public final class Catalog {
    final NavigableMap<Long, Segment> segments = new TreeMap<>();

    /** The queues whose progress must be written. */
    final Set<SpoolQueue> unsaved = new LinkedHashSet<>();

    /** Sorted, so that a topic's queues lie together, and its unpartitioned records come before its partitions. */
    private final NavigableMap<QueueId, SpoolQueue> queues =
            new ConcurrentSkipListMap<>(Comparator.comparing(QueueId::topic).thenComparingInt(QueueId::partition));

    private final Map<QueueId, SpoolQueue> byId = new HashMap<>();

    private volatile String clusterId = "";
    private long generation;

    public SpoolQueue queue(QueueId id) {
        return byId.computeIfAbsent(id, unused -> queues.computeIfAbsent(id, SpoolQueue::new));
    }

    int queueCount() {
        return byId.size();
    }

    public Collection<SpoolQueue> queues() {
        return queues.values();
    }

    /** What each topic holds at this time. The counts of a run are zero. */
    public List<SpoolStatus.Topic> topics(long nowMs) {
        return describe(queues(), nowMs);
    }

    /** As {@link #topics}, with this topic at most, at a cost that does not grow with the others. */
    public List<SpoolStatus.Topic> topic(String name, long nowMs) {
        QueueId first = new QueueId(name, QueueId.SET_ASIDE);
        return describe(
                queues.subMap(first, true, first.sibling(Integer.MAX_VALUE), true)
                        .values(),
                nowMs);
    }

    private static List<SpoolStatus.Topic> describe(Collection<SpoolQueue> chosen, long nowMs) {
        Map<String, List<SpoolQueue>> byTopic = chosen.stream()
                .collect(Collectors.groupingBy(queue -> queue.id().topic(), TreeMap::new, Collectors.toList()));
        List<SpoolStatus.Topic> topics = new ArrayList<>();
        byTopic.forEach((name, ofTopic) -> {
            long records = 0;
            long bytes = 0;
            long oldestMs = nowMs;
            long setAside = 0;
            for (SpoolQueue queue : ofTopic) {
                SpoolQueue.Backlog backlog = queue.backlog();
                if (queue.id().partition() == QueueId.SET_ASIDE) {
                    setAside = backlog.records();
                } else {
                    records += backlog.records();
                    bytes += backlog.bytes();
                    oldestMs = Math.min(oldestMs, backlog.oldestMs());
                }
            }
            topics.add(new SpoolStatus.Topic(
                    name, records, bytes, Duration.ofMillis(nowMs - oldestMs), Optional.empty(), setAside, 0, 0));
        });
        return topics;
    }

    /** Empty until a cluster has been reached. */
    public String clusterId() {
        return clusterId;
    }

    /** The first of this run's two {@link Generations}. */
    public long generation() {
        return generation;
    }

    void setClusterId(String id) {
        clusterId = id;
    }

    void setGeneration(long first) {
        generation = first;
    }
}
