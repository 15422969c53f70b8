package dev.waybill.internal.engine.produce;

import dev.waybill.delivery.Health;
import dev.waybill.internal.support.Nanos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;

/** The partitions that are not moving. The engine writes it and any thread reads it, so health never waits. */
public final class Stalls {
    /** How long without progress makes a stall. */
    public static final long THRESHOLD_NS = 500 * Nanos.PER_MS;

    private record Stall(long sinceNs, String waitingFor) {}

    private final Map<TopicPartition, Stall> stalls = new ConcurrentHashMap<>();

    public List<Health.Stall> list(long nowNs) {
        List<Health.Stall> list = new ArrayList<>();
        stalls.forEach((partition, stall) -> {
            if (nowNs - stall.sinceNs() >= THRESHOLD_NS) {
                Duration waited = Duration.ofNanos(nowNs - stall.sinceNs());
                list.add(new Health.Stall(partition.topic(), partition.partition(), waited, stall.waitingFor()));
            }
        });
        return list;
    }

    void put(TopicPartition partition, long sinceNs, String waitingFor) {
        stalls.put(partition, new Stall(sinceNs, waitingFor));
    }

    void remove(TopicPartition partition) {
        stalls.remove(partition);
    }
}
