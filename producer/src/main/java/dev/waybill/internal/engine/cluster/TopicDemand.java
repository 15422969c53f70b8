package dev.waybill.internal.engine.cluster;

import dev.waybill.internal.buffer.Routing;
import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.Stalls;
import dev.waybill.internal.engine.connection.Timers;
import dev.waybill.internal.support.Nanos;
import org.apache.kafka.common.TopicPartition;

/** What callers want of one topic and have not got. It shows their wait as a stall. */
final class TopicDemand {
    private final EngineContext context;
    private final Topic topic;
    private final Runnable onLacking;
    private final Timers.Timer stallTimer;
    private int partitionsKnown;
    private int highestWanted = Routing.ANY_PARTITION;
    private long lackingSinceNs = Nanos.NEVER;
    private long lastAskedNs;

    /** Makes a demand that runs {@code onLacking} when callers begin to want more than the topic is known to have. */
    TopicDemand(EngineContext context, Topic topic, Runnable onLacking) {
        this.context = context;
        this.topic = topic;
        this.onLacking = onLacking;
        this.stallTimer = context.timers().timer(this::showStall);
    }

    /** Notes that a caller has needed this partition, or {@link Routing#ANY_PARTITION}, since then. */
    void want(int partition, long sinceNs) {
        lastAskedNs = Math.max(lastAskedNs, sinceNs);
        if (Math.max(0, partition) < partitionsKnown) {
            return;
        }
        boolean more = !isLacking() || partition > highestWanted;
        highestWanted = Math.max(highestWanted, partition);
        lackingSinceNs = Math.min(lackingSinceNs, sinceNs);
        stallTimer.fireBy(Math.max(context.now() + 1, lackingSinceNs + Stalls.THRESHOLD_NS));
        if (more) {
            onLacking.run();
        }
    }

    /** Sets how many partitions the topic is known to have. */
    void setPartitions(int count) {
        if (count > Math.max(0, highestWanted)) {
            clear();
        } else if (isLacking() && count > 0 && count != partitionsKnown) {
            lackingSinceNs = context.now();
        }
        partitionsKnown = count;
    }

    /** Nobody waits any more, so the next to ask gets a whole wait. */
    void clear() {
        highestWanted = Routing.ANY_PARTITION;
        lackingSinceNs = Nanos.NEVER;
        context.stalls().remove(key());
    }

    boolean isLacking() {
        return lackingSinceNs != Nanos.NEVER;
    }

    /** Since when callers have lacked something, or {@link Nanos#NEVER}. */
    long lackingSinceNs() {
        return lackingSinceNs;
    }

    long lastAskedNs() {
        return lastAskedNs;
    }

    private void showStall() {
        long waitNs = context.settings().delivery().sendWaitNs() + Stalls.THRESHOLD_NS;
        boolean awaited =
                context.now() - lastAskedNs <= waitNs || topic.unroutedAccount().holdsAny();
        if (isLacking() && awaited && topic.status().refusal() == null) {
            context.stalls()
                    .put(key(), lackingSinceNs, context.shared().metadata.waitingFor(topic, highestWanted));
            stallTimer.fireBy(context.now() + Stalls.THRESHOLD_NS);
        } else {
            context.stalls().remove(key());
        }
    }

    private TopicPartition key() {
        return new TopicPartition(topic.name(), Stalls.WHOLE_TOPIC);
    }
}
