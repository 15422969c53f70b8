package dev.waybill.simulation.cluster;

import dev.waybill.simulation.world.Dice;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.World;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The faults that befall the cluster on its own time, rather than in answer to a request. All of them heal. */
public final class Upheavals {
    /** No upheaval lasts longer. */
    public static final int LONGEST_MS = 3_000;

    private final World world;
    private final Dice dice;
    private final Cluster cluster;
    private final Map<Fault, Runnable> kinds = new EnumMap<>(Fault.class);

    public Upheavals(World world, Cluster cluster) {
        this.world = world;
        this.dice = world.dice();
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
            int times = world.enabledFaults().contains(fault) ? dice.pick(1, 1, 2, 5) : 0;
            for (int i = 0; i < times; i++) {
                world.after(dice.between(0, spanMs * 1_000) * 1_000L, () -> {
                    world.inflict(fault);
                    action.run();
                    cluster.publish();
                });
            }
        });
    }

    private void fallBehind(Partition partition) {
        partition.setFollowersBehind(true);
        healLater(() -> partition.setFollowersBehind(false));
    }

    private void crash() {
        Broker broker = dice.pick(cluster.brokers());
        world.trace("%s stops", broker);
        broker.stop();
        healLater(() -> {
            world.trace("%s starts", broker);
            broker.start();
        });
    }

    /** One broker takes a new address or, more confusingly, two take each other's. */
    private void changeAddresses() {
        Broker one = dice.pick(cluster.brokers());
        Broker other = dice.pick(cluster.brokers());
        int port = one.port();
        one.moveTo(other.port());
        other.moveTo(one == other ? port + 100 : port);
        world.trace("now %s and %s", one.endpoint(), other.endpoint());
    }

    private void recreate() {
        String name = dice.pick(cluster.topicNames());
        if (cluster.topic(name) != null) {
            cluster.delete(name);
            healLater(() -> cluster.create(name, true));
        }
    }

    private void healLater(Runnable cure) {
        world.after(dice.spanNs(dice.pick(10, LONGEST_MS)), () -> {
            cure.run();
            cluster.publish();
        });
    }

    private List<Partition> somePartitions() {
        return cluster.partitions().stream().filter(unused -> !dice.oneIn(3)).toList();
    }

    private Optional<Topic> someTopic() {
        return Optional.ofNullable(cluster.topic(dice.pick(cluster.topicNames())));
    }
}
