package dev.waybill.simulation;

import static dev.waybill.internal.wire.ErrorCode.NONE;

import dev.waybill.internal.model.Settings;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.World;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A mix of faults and settings that chance alone brings together too seldom. */
record Scenario(String name, Set<Fault> faults, Predicate<Settings> settings) {
    private static final Scenario NONE = new Scenario("everything", Set.of(), settings -> true);

    private static final List<Scenario> ALL = List.of(
            new Scenario("requests that outlive their transaction", Set.of(Fault.STRAGGLER), Scenario::isTransactional),
            new Scenario(
                    "transactions that may have begun",
                    Set.of(Fault.LOST_REPLY, Fault.TRANSACTION_ERROR),
                    Scenario::isTransactional),
            new Scenario(
                    "refusals among batches in doubt",
                    Set.of(Fault.STRAGGLER, Fault.ERROR_AFTER_APPEND, Fault.BATCH_REFUSED),
                    settings -> settings.delivery().idempotent()),
            new Scenario(
                    "brokers that restart with batches in doubt",
                    Set.of(Fault.BROKER_CRASHES, Fault.LATE_REPLY),
                    settings -> settings.delivery().idempotent()
                            && settings.connections().maxInFlight() == 5),
            new Scenario(
                    "topics that come back",
                    Set.of(Fault.TOPIC_RECREATED, Fault.STALE_METADATA, Fault.LOST_REPLY),
                    settings -> settings.delivery().idempotent()),
            new Scenario(
                    "topics that gain replicas",
                    Set.of(Fault.TOPIC_RECREATED),
                    settings -> settings.delivery().minCopies() == 2),
            new Scenario(
                    "a full window of batches",
                    Set.of(Fault.LATE_REPLY),
                    settings -> settings.delivery().idempotent()
                            && settings.batching().batchBytes() == 0
                            && settings.connections().maxInFlight() > 5),
            new Scenario(
                    "records that expire in a batch begun after them",
                    Set.of(Fault.SLOW_SENDER, Fault.LATE_REPLY),
                    settings -> settings.delivery().timeoutNs() < 5_000 * World.MS),
            new Scenario(
                    "connections that come and go under load",
                    Set.of(Fault.SLOW_REPLICATION, Fault.LOST_REPLY),
                    settings -> settings.batching().batchBytes() == 0
                            && settings.delivery().acks() == -1
                            && settings.connections().mostPerBroker() > 1),
            new Scenario(
                    "tiny batches in a tiny buffer",
                    Set.of(Fault.SLOW_WORKERS),
                    settings -> settings.batching().batchBytes() == 0
                            && settings.batching().memoryBytes() < 10_000));

    /** Every third seed has a scenario. */
    static Scenario of(long seed) {
        return seed % 3 == 0 ? ALL.get(Math.floorMod(seed / 3, ALL.size())) : NONE;
    }

    private static boolean isTransactional(Settings settings) {
        return settings.delivery().transactionalId() != null;
    }
}
