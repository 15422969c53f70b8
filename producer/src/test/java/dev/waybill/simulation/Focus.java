package dev.waybill.simulation;

import dev.waybill.internal.model.Settings;
import dev.waybill.simulation.world.Fault;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A mix of faults and settings that chance alone brings together too seldom.  */
record Focus(String name, Set<Fault> faults, Predicate<Settings> settings) {
    private static final Focus NONE = new Focus("everything", Set.of(), settings -> true);

    private static final List<Focus> ALL = List.of(
            new Focus("requests that outlive their transaction", Set.of(Fault.STRAGGLER), Focus::isTransactional),
            new Focus(
                    "transactions that may have begun",
                    Set.of(Fault.LOST_REPLY, Fault.TRANSACTION_ERROR),
                    Focus::isTransactional),
            new Focus(
                    "refusals among batches in doubt",
                    Set.of(Fault.STRAGGLER, Fault.ERROR_AFTER_APPEND, Fault.BATCH_REFUSED),
                    settings -> settings.delivery().idempotent()),
            new Focus(
                    "topics that come back",
                    Set.of(Fault.TOPIC_RECREATED, Fault.STALE_METADATA, Fault.LOST_REPLY),
                    settings -> settings.delivery().idempotent()),
            new Focus(
                    "topics that gain replicas",
                    Set.of(Fault.TOPIC_RECREATED),
                    settings -> settings.delivery().minCopies() == 2),
            new Focus(
                    "tiny batches in a tiny buffer",
                    Set.of(Fault.SLOW_WORKERS),
                    settings -> settings.batching().batchBytes() == 0
                            && settings.batching().memoryBytes() < 10_000));

    /** Every third seed has a focus. */
    static Focus of(long seed) {
        return seed % 3 == 0 ? ALL.get(Math.floorMod(seed / 3, ALL.size())) : NONE;
    }

    private static boolean isTransactional(Settings settings) {
        return settings.delivery().transactionalId() != null;
    }
}
