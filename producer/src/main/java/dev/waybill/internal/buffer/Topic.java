package dev.waybill.internal.buffer;

import dev.waybill.internal.memory.MemoryAccount;
import dev.waybill.internal.model.TopicLayout;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.Signal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * One topic as callers see it: snapshots that the engine publishes, and the records that callers hand over while there
 * is no {@link Routing} for them. Thread-safe and lock-free.
 *
 * <p>Handing a record over and showing a routing are steps on one atomic value. So the engine shows a routing only when
 * it has placed every record that came before, and none can be overtaken.
 */
public final class Topic {
    /**
     * What the engine last learnt.
     *
     * @param layout null unless the cluster has the topic
     * @param refusal why the topic cannot be used until something is put right, or null
     * @param absence why there is no layout, with the remedy, or null
     * @param missingSinceNs since when callers have wanted it in vain, or {@link Nanos#NEVER}
     */
    public record Status(
            @Nullable TopicLayout layout,
            @Nullable KafkaException refusal,
            @Nullable String absence,
            long missingSinceNs) {
        public static final Status UNKNOWN = new Status(null, null, null, Nanos.NEVER);
    }

    private record Arrival(UnroutedRecord record, @Nullable Arrival earlier) {}

    private record Shown(
            @Nullable Routing routing, @Nullable Arrival arrivals, boolean dropped) {}

    private static final AtomicReferenceFieldUpdater<Topic, Shown> SHOWN =
            AtomicReferenceFieldUpdater.newUpdater(Topic.class, Shown.class, "shown");

    private final String name;
    private final MemoryAccount unroutedAccount = new MemoryAccount();
    private volatile Shown shown = new Shown(null, null, false);
    private volatile Status status = Status.UNKNOWN;
    final Signal changed = new Signal();

    Topic(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** The memory of the records that wait for a routing. */
    public MemoryAccount unroutedAccount() {
        return unroutedAccount;
    }

    public Status status() {
        return status;
    }

    /** The routing if it is shown and has this partition, else null. */
    @Nullable
    Routing routing(int partition) {
        return routing(shown, partition);
    }

    private static @Nullable Routing routing(Shown current, int partition) {
        Routing routing = current.routing();
        return routing != null && routing.has(partition) ? routing : null;
    }

    /** Whether the engine has let go of this object, so that callers must look the name up again. */
    public boolean isDropped() {
        return shown.dropped();
    }

    /** Hands a record to the engine, or returns false if it has a routing by now or the topic was dropped. */
    boolean offer(UnroutedRecord record, int partition) {
        while (true) {
            Shown current = shown;
            if (current.dropped() || routing(current, partition) != null) {
                return false;
            }
            if (SHOWN.compareAndSet(
                    this, current, new Shown(current.routing(), new Arrival(record, current.arrivals()), false))) {
                record.isFirstArrival = current.arrivals() == null;
                return true;
            }
        }
    }

    // For the engine.

    /** Takes the records that were handed over, in their order. */
    public List<UnroutedRecord> takeArrivals() {
        List<UnroutedRecord> records = new ArrayList<>();
        Shown taken = SHOWN.getAndUpdate(this, current -> new Shown(current.routing(), null, current.dropped()));
        for (Arrival arrival = taken.arrivals(); arrival != null; arrival = arrival.earlier()) {
            records.add(arrival.record());
        }
        Collections.reverse(records);
        return records;
    }

    /** Lets callers use a routing, unless records have arrived that must be placed first. */
    public boolean tryShow(Routing routing) {
        return tryReplace(new Shown(routing, null, false));
    }

    boolean tryDrop() {
        return tryReplace(new Shown(null, null, true));
    }

    private boolean tryReplace(Shown next) {
        Shown current = shown;
        boolean replaced = current.arrivals() == null && SHOWN.compareAndSet(this, current, next);
        if (replaced) {
            changed.raise();
        }
        return replaced;
    }

    void publish(Status current) {
        if (current.layout() == null) {
            SHOWN.updateAndGet(this, earlier -> new Shown(null, earlier.arrivals(), earlier.dropped()));
        }
        status = current;
        changed.raise();
    }

    @Override
    public String toString() {
        return "topic " + name;
    }
}
