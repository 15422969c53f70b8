package dev.waybill.internal.engine.cluster;

import dev.waybill.internal.buffer.Routing;
import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.buffer.TopicBuffers;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.model.TopicLayout;
import dev.waybill.internal.support.Nanos;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Passes what the engine learns of one topic on to its callers, and to their records that wait for it. */
final class TopicPublisher {
    final TopicBuffers buffers;
    private final EngineContext context;
    private final Topic topic;
    private final TopicDemand demand;
    private final AwaitingMetadata unrouted;
    private @Nullable Routing routing;

    /** Makes a publisher that runs {@code refresh} when callers want what the last metadata did not have. */
    TopicPublisher(EngineContext context, Topic topic, Runnable refresh) {
        this.context = context;
        this.topic = topic;
        this.buffers = new TopicBuffers(topic.name(), context.settings());
        this.demand = new TopicDemand(context, topic, refresh);
        this.unrouted = new AwaitingMetadata(context, topic, demand);
    }

    /** A caller needs this partition, and may have handed over records. */
    void wanted(int partition, long sinceNs) {
        Topic.Status status = topic.status();
        demand.want(partition, sinceNs);
        if (status.layout() == null && status.missingSinceNs() != demand.lackingSinceNs()) {
            publishMissing(status.refusal(), status.absence());
        }
        if (status.refusal() != null) {
            unrouted.failAll(status.refusal());
        } else {
            unrouted.work();
        }
    }

    /** The cluster has described the topic. */
    void found(TopicLayout layout) {
        routing = buffers.routing(layout, context.random(), routing);
        demand.setPartitions(routing.partitionCount());
        context.shared().metadata.publish(topic, new Topic.Status(layout, null, null, Nanos.NEVER));
        unrouted.setRouting(routing);
        setStalled(demand.isLacking());
    }

    /** The cluster does not have the topic now. {@code reason} says so, with the remedy. */
    void missing(String reason) {
        publishMissing(null, reason);
        setStalled(true);
    }

    /** The topic cannot be used until something is put right, so sends fail at once. */
    void refuse(KafkaException cause) {
        publishMissing(cause, null);
        unrouted.failAll(cause);
    }

    void failUnrouted(KafkaException cause) {
        unrouted.failAll(cause);
    }

    /** The engine has stopped following the topic. The next send will ask for it afresh. */
    void forget() {
        demand.clear();
        publishMissing(null, null);
        setStalled(false);
    }

    /** Nobody has asked in a long time for the partitions that the topic lacks. */
    void forgetDemand() {
        demand.clear();
    }

    /** Whether callers want partitions that the topic is not known to have. */
    boolean isLacking() {
        return demand.isLacking();
    }

    /** Whether nobody waits for the topic, nor has for this long. */
    boolean isUnaskedFor(long idleNs) {
        long waitNs = isLacking() ? context.settings().delivery().sendWaitNs() : 0;
        return unrouted.isEmpty() && context.now() - demand.lastAskedNs() > idleNs + waitNs;
    }

    private void publishMissing(@Nullable KafkaException refusal, @Nullable String absence) {
        routing = null;
        demand.setPartitions(0);
        context.shared().metadata.publish(topic, new Topic.Status(null, refusal, absence, demand.lackingSinceNs()));
        unrouted.setRouting(null);
    }

    private void setStalled(boolean stalled) {
        context.shared().budget.setStalled(topic.unroutedAccount(), stalled);
    }
}
