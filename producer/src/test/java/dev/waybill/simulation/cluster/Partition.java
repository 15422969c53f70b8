package dev.waybill.simulation.cluster;

import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The replicas of one partition: who leads, who is in sync, and how much of the log they all have. */
final class Partition {
    final Log log;

    private final World world;
    private final Topic topic;
    private final List<Broker> replicas;
    private final List<Broker> inSync;
    private final List<Consumer<ErrorCode>> waiters = new ArrayList<>();
    private Broker leader;
    private int leaderEpoch;
    private int replicated;
    private boolean replicating;
    private boolean followersBehind;

    Partition(World world, Topic topic, Log log, List<Broker> replicas, int leaderEpoch) {
        this.world = world;
        this.topic = topic;
        this.log = log;
        this.replicas = replicas;
        this.inSync = new ArrayList<>(replicas);
        this.leaderEpoch = leaderEpoch;
        this.leader = replicas.get(0);
        adjustToBrokers();
    }

    /** The leader, or null. */
    Broker leader() {
        return leader;
    }

    int leaderEpoch() {
        return leaderEpoch;
    }

    boolean hasEnoughReplicas() {
        return inSync.size() >= topic.minInSync();
    }

    Metadata.Partition describe(boolean withEpoch) {
        return new Metadata.Partition(
                log.name().partition(),
                leader == null ? ErrorCode.LEADER_NOT_AVAILABLE : ErrorCode.NONE,
                leader == null ? -1 : leader.id,
                withEpoch ? leaderEpoch : -1,
                replicas.stream().map(broker -> broker.id).toList(),
                inSync.stream().map(broker -> broker.id).toList(),
                List.of());
    }

    /** Lets the followers fetch what has been appended. A scripted broker takes its time elsewhere. */
    void replicate(boolean atOnce) {
        if (atOnce) {
            world.after(0, this::catchUp);
        } else if (!replicating) {
            replicating = true;
            world.after(world.random().spanNs(world.injects(Fault.SLOW_REPLICATION) ? 3_000 : 3), () -> {
                replicating = false;
                catchUp();
            });
        }
    }

    /** Answers once every in-sync replica has the log as it is now, or with the reason why they may not. */
    void whenReplicated(int timeoutMs, Consumer<ErrorCode> answer) {
        waiters.add(answer);
        world.after(timeoutMs * World.MS, () -> {
            if (waiters.remove(answer)) {
                answer.accept(ErrorCode.REQUEST_TIMED_OUT);
            }
        });
    }

    void writeMarker(long producerId, short epoch, boolean commit) {
        log.appendMarker(producerId, epoch, commit);
        catchUp();
    }

    boolean skipSequences(long producerId, short epoch, int from, int to) {
        if (replicated < log.size() || !log.skipSequences(producerId, epoch, from, to)) {
            return false;
        }
        replicated = log.size();
        world.trace("%s skips to sequence %d", log, to);
        return true;
    }

    void expireProducerState() {
        catchUp();
        log.forgetProducers();
    }

    /** What readers can see. */
    List<Log.Stored> committed() {
        return log.batches(replicated);
    }

    boolean expireProducers(long beforeMs) {
        catchUp();
        return log.expireProducers(beforeMs);
    }

    void setFollowersBehind(boolean behind) {
        followersBehind = behind;
        adjustToBrokers();
    }

    /** Elects a leader if there is none that is up, and works out who is in sync. */
    void adjustToBrokers() {
        if (leader == null || !leader.isUp()) {
            moveLeader();
        }
        if (leader != null) {
            inSync.clear();
            replicas.stream()
                    .filter(broker -> broker == leader || (broker.isUp() && !followersBehind))
                    .forEach(inSync::add);
        }
    }

    /** A clean election: the new leader has all that was replicated, and any part of the rest. */
    void moveLeader() {
        List<Broker> candidates = inSync.stream()
                .filter(broker -> broker.isUp() && broker != leader)
                .toList();
        if (candidates.isEmpty() && (leader == null || leader.isUp())) {
            return;
        }
        boolean afterRestart = leader == null;
        leader = candidates.isEmpty() ? null : world.random().pick(candidates);
        leaderEpoch++;
        log.truncate(world.random().between(replicated, log.size()));
        // No broker both reads its state from a snapshot and answers a duplicate without its offset.
        boolean omitsOffsets = world.enabledFaults().contains(Fault.DUPLICATE_ERROR) && !world.faultsHaveStopped();
        if (afterRestart && !omitsOffsets) {
            log.rememberOnlyLastBatches();
        }
        world.trace("%s is now led by %s in epoch %d", log, leader, leaderEpoch);
        answerAll(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    }

    void delete() {
        log.delete();
        answerAll(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }

    private void catchUp() {
        replicated = log.size();
        answerAll(hasEnoughReplicas() ? ErrorCode.NONE : ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND);
    }

    private void answerAll(ErrorCode error) {
        List<Consumer<ErrorCode>> answered = List.copyOf(waiters);
        waiters.clear();
        answered.forEach(waiter -> waiter.accept(error));
    }
}
