package dev.waybill.internal.engine.connection;

import dev.waybill.delivery.Health;
import dev.waybill.internal.support.Nanos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;

/** What is not moving, and why. The engine writes it and any thread reads it, so health never waits. */
public final class Stalls {
    /** How long without progress makes a stall. */
    public static final long THRESHOLD_NS = 500 * Nanos.PER_MS;

    /** Stands for the partition of a wait for a topic's metadata. */
    public static final int WHOLE_TOPIC = -1;

    /** Stands for the cluster itself, which is listed only while no record's wait says more. */
    public static final TopicPartition CLUSTER = new TopicPartition("", WHOLE_TOPIC);

    /** Stands for a spool that takes no records. */
    public static final TopicPartition SPOOL = new TopicPartition("", -2);

    private record Stall(long sinceNs, String waitingFor) {}

    private final Map<TopicPartition, Stall> stalls = new ConcurrentHashMap<>();

    /** Those that have lasted {@link #THRESHOLD_NS}, by topic and partition. */
    public List<Health.Stall> list(long nowNs) {
        List<Health.Stall> list = new ArrayList<>();
        stalls.forEach((partition, stall) -> {
            if (nowNs - stall.sinceNs() >= THRESHOLD_NS) {
                Duration waited = Duration.ofNanos(nowNs - stall.sinceNs());
                list.add(new Health.Stall(partition.topic(), partition.partition(), waited, stall.waitingFor()));
            }
        });
        if (list.size() > 1) {
            list.removeIf(stall -> stall.topic().equals(CLUSTER.topic()) && stall.partition() == WHOLE_TOPIC);
        }
        list.sort(Comparator.comparing(Health.Stall::topic).thenComparingInt(Health.Stall::partition));
        return list;
    }

    public boolean isEmpty() {
        return stalls.isEmpty();
    }

    public boolean contains(TopicPartition partition) {
        return stalls.containsKey(partition);
    }

    public void put(TopicPartition partition, long sinceNs, String waitingFor) {
        stalls.put(partition, new Stall(sinceNs, waitingFor));
    }

    public void remove(TopicPartition partition) {
        stalls.remove(partition);
    }
}
