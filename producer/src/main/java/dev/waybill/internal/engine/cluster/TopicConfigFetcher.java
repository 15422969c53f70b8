package dev.waybill.internal.engine.cluster;

import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ResponseHandler;
import dev.waybill.internal.wire.DescribeConfigs;
import dev.waybill.internal.wire.ErrorCode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Reads, in the background, the topic settings that each {@link TopicConfigCheck} judges. */
final class TopicConfigFetcher implements ResponseHandler<DescribeConfigs.Reply> {
    private final EngineContext context;
    private final ControlChannel control;
    private final Runnable refreshMetadata;
    private final Map<String, TrackedTopic> due = new LinkedHashMap<>();
    private final Map<String, TrackedTopic> asked = new LinkedHashMap<>();
    private int failures;
    private long notBeforeNs;

    TopicConfigFetcher(EngineContext context, ControlChannel control, Runnable refreshMetadata) {
        this.context = context;
        this.control = control;
        this.refreshMetadata = refreshMetadata;
    }

    /** Has the topic's settings read, if they are unknown or old. */
    void consider(TrackedTopic tracked) {
        if (tracked.isKnown() && tracked.configCheck.beginIfDue()) {
            due.put(tracked.topic.name(), tracked);
            context.timers().again();
        }
    }

    void work() {
        if (due.isEmpty() || !asked.isEmpty() || !context.timers().reached(notBeforeNs)) {
            return;
        }
        Connection connection = control.connection();
        if (connection != null) {
            asked.putAll(due);
            due.clear();
            connection.send(new DescribeConfigs.Call(List.copyOf(asked.keySet()), TopicConfigCheck.KEYS), this);
        }
    }

    @Override
    public void onReply(DescribeConfigs.Reply reply) {
        for (DescribeConfigs.Topic answer : reply.topics()) {
            // A topic that was made a moment ago may not have reached this broker.
            TrackedTopic tracked = answer.error().isRetriable() ? null : asked.remove(answer.name());
            if (tracked != null) {
                conclude(tracked, answer.error(), answer.values());
            }
        }
        retryTheRest();
    }

    @Override
    public void onLost(KafkaException cause, boolean mayHaveArrived) {
        if (cause instanceof UnsupportedVersionException) {
            asked.values().forEach(tracked -> conclude(tracked, ErrorCode.UNSUPPORTED_VERSION, Map.of()));
            asked.clear();
        }
        retryTheRest();
    }

    private void conclude(TrackedTopic tracked, ErrorCode error, Map<String, String> values) {
        if (tracked.isKnown()) {
            tracked.configCheck.conclude(error, values, tracked.partitions());
        } else {
            tracked.configCheck.reset();
        }
        if (tracked.configCheck.refusal() != null) {
            // The replica count comes from metadata, and must be as fresh as the settings at the next reading.
            refreshMetadata.run();
        }
        tracked.tellWatchers();
    }

    private void retryTheRest() {
        failures = asked.isEmpty() ? 0 : failures + 1;
        if (failures > 0) {
            notBeforeNs = context.retryTime(failures - 1);
        }
        List<TrackedTopic> unanswered = List.copyOf(asked.values());
        asked.clear();
        for (TrackedTopic tracked : unanswered) {
            tracked.configCheck.postpone();
            consider(tracked);
            tracked.tellWatchers();
        }
    }
}
