package dev.waybill.internal.engine.spool;

import dev.waybill.internal.buffer.Routing;
import dev.waybill.internal.engine.cluster.TrackedTopic;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.Stalls;
import dev.waybill.internal.engine.connection.Timers;
import dev.waybill.internal.support.IntrusiveList;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Asks for a topic until its partitions are known, so that the spool can partition the records that it has for it. */
final class UnknownTopic {
    private final EngineContext context;
    private final SpoolSender sender;
    private final TopicPartition key;
    private final long sinceNs;
    private final Timers.Timer timer;
    private final IntrusiveList.Node<Runnable> watcherNode = new IntrusiveList.Node<>(this::advance);
    private @Nullable TrackedTopic topic;
    private boolean known;

    UnknownTopic(EngineContext context, SpoolSender sender, String name) {
        this.context = context;
        this.sender = sender;
        this.key = new TopicPartition(name, Stalls.WHOLE_TOPIC);
        this.sinceNs = context.now();
        this.timer = context.timers().timer(this::showStall);
        timer.fireBy(sinceNs + Stalls.THRESHOLD_NS);
    }

    void advance() {
        if (topic == null && sender.cluster.isConfirmed()) {
            topic = sender.metadataUpdater.use(key.topic());
            topic.watch(watcherNode);
        }
        if (topic != null && sender.publishLayout(key.topic())) {
            known = true;
            topic.unwatch(watcherNode);
            context.stalls().remove(key);
            sender.unknownTopics.remove(this);
        }
    }

    private void showStall() {
        if (!known && !sender.isStopped()) {
            context.stalls().put(key, sinceNs, waitingFor());
            timer.fireBy(context.now() + Stalls.THRESHOLD_NS);
        }
    }

    private String waitingFor() {
        if (topic == null || !sender.cluster.isConfirmed()) {
            return sender.cluster.waitingFor();
        }
        KafkaException refusal = topic.refusal();
        return refusal != null
                ? "this to be put right: " + refusal.getMessage()
                : topic.waitingFor(Routing.ANY_PARTITION);
    }
}
