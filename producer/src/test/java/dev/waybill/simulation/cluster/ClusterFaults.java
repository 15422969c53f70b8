package dev.waybill.simulation.cluster;

import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.SeededRandom;
import dev.waybill.simulation.world.World;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The faults that happen to the cluster at random times, rather than in answer to a request. All are temporary. */
public final class ClusterFaults {
    /** None of them lasts longer. */
    public static final int LONGEST_MS = 3_000;

    private final World world;
    private final SeededRandom random;
    private final Cluster cluster;
    private final Map<Fault, Runnable> kinds = new EnumMap<>(Fault.class);

    public ClusterFaults(World world, Cluster cluster) {
        this.world = world;
        this.random = world.random();
        this.cluster = cluster;
        kinds.put(Fault.LEADER_MOVES, () -> somePartitions().forEach(Partition::moveLeader));
        kinds.put(Fault.REPLICAS_FALL_BEHIND, () -> somePartitions().forEach(this::fallBehind));
        kinds.put(Fault.PRODUCER_STATE_EXPIRES, () -> somePartitions().forEach(Partition::expireProducerState));
        kinds.put(Fault.BROKER_CRASHES, this::crash);
        kinds.put(Fault.BROKERS_CHANGE_ADDRESS, this::changeAddresses);
        kinds.put(Fault.TOPIC_RECREATED, this::recreate);
        kinds.put(Fault.PARTITIONS_ADDED, () -> someTopic().ifPresent(topic -> topic.addPartitions(1)));
        kinds.put(Fault.SIZE_LIMIT_LOWERED, () -> someTopic().ifPresent(Topic::lowerSizeLimit));
        kinds.put(Fault.COORDINATOR_MOVES, cluster.coordinator()::move);
        kinds.put(Fault.RIVAL_PRODUCER, cluster.coordinator()::admitRival);
        kinds.put(Fault.TRANSACTIONS_UPGRADED, cluster.coordinator()::upgrade);
    }

    /** Spreads a few of each enabled kind over the coming {@code spanMs}. */
    public void schedule(int spanMs) {
        kinds.forEach((fault, action) -> {
            int times = world.enabledFaults().contains(fault) ? random.pick(1, 1, 2, 5) : 0;
            for (int i = 0; i < times; i++) {
                world.after(random.between(0, spanMs * 1_000) * 1_000L, () -> {
                    world.noteInjected(fault);
                    action.run();
                    cluster.publish();
                });
            }
        });
    }

    private void fallBehind(Partition partition) {
        partition.setFollowersBehind(true);
        undoLater(() -> partition.setFollowersBehind(false));
    }

    private void crash() {
        Broker broker = random.pick(cluster.brokers());
        world.trace("%s stops", broker);
        broker.stop();
        undoLater(() -> {
            world.trace("%s starts", broker);
            broker.start();
        });
    }

    /** One broker takes a new address or, more confusingly, two take each other's. */
    private void changeAddresses() {
        Broker one = random.pick(cluster.brokers());
        Broker other = random.pick(cluster.brokers());
        int port = one.port();
        one.moveTo(other.port());
        other.moveTo(one == other ? port + 100 : port);
        world.trace("now %s and %s", one.endpoint(), other.endpoint());
    }

    private void recreate() {
        String name = random.pick(cluster.topicNames());
        if (cluster.topic(name) != null) {
            cluster.delete(name);
            undoLater(() -> cluster.create(name, true));
        }
    }

    private void undoLater(Runnable undo) {
        world.after(random.spanNs(random.pick(10, LONGEST_MS)), () -> {
            undo.run();
            cluster.publish();
        });
    }

    private List<Partition> somePartitions() {
        return cluster.partitions().stream().filter(unused -> !random.oneIn(3)).toList();
    }

    private Optional<Topic> someTopic() {
        return Optional.ofNullable(cluster.topic(random.pick(cluster.topicNames())));
    }
}
