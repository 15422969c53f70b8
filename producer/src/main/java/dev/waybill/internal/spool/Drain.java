package dev.waybill.internal.spool;

import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.Catalog;
import dev.waybill.internal.spool.log.SpoolQueue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** One caller's wait for the records that the spool held when it began. Confined to the spool's thread. */
final class Drain {
    private final Catalog catalog;

    /** For each queue, the index before which its records must have left. */
    private final Map<SpoolQueue, Long> marks = new LinkedHashMap<>();

    /** Any thread. */
    volatile boolean over;

    Drain(Catalog catalog) {
        this.catalog = catalog;
    }

    void begin() {
        mark(queue -> queue.partition() != QueueId.SET_ASIDE);
    }

    boolean isDone() {
        while (!marks.isEmpty()) {
            Map.Entry<SpoolQueue, Long> next = marks.entrySet().iterator().next();
            QueueId id = next.getKey().id();
            if (next.getKey().backlog().first() < next.getValue()) {
                return false;
            }
            marks.remove(next.getKey());
            if (id.partition() == QueueId.UNPARTITIONED) {
                // Its records have only moved to their partitions' queues.
                mark(queue -> queue.partition() >= 0 && queue.topic().equals(id.topic()));
            }
        }
        return true;
    }

    private void mark(Predicate<QueueId> wanted) {
        for (SpoolQueue queue : catalog.queues()) {
            if (queue.backlog().records() > 0 && wanted.test(queue.id())) {
                marks.put(queue, queue.backlog().end());
            }
        }
    }
}
