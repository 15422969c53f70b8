package dev.waybill.internal.engine.produce;

import dev.waybill.internal.engine.cluster.TopicConfigCheck;
import dev.waybill.internal.engine.cluster.TrackedTopic;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ErrorAdvice;
import dev.waybill.internal.model.PartitionLayout;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Produce;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the {@link ProduceErrorPolicy} to one partition's failed attempts. A batch that stays in the queue is
 * retried.
 */
final class ProduceErrorHandler {
    private final EngineContext context;
    private final Sender sender;
    private final Settings.Delivery delivery;
    private final TopicPartition partition;
    private final TrackedTopic topic;
    private final PartitionQueue queue;
    private final Sequences sequences;
    private long retryNs;
    private Attempt.@Nullable Answered lastRefusal;

    ProduceErrorHandler(
            EngineContext context,
            Sender sender,
            TopicPartition partition,
            TrackedTopic topic,
            PartitionQueue queue,
            Sequences sequences) {
        this.context = context;
        this.sender = sender;
        this.delivery = context.settings().delivery();
        this.partition = partition;
        this.topic = topic;
        this.queue = queue;
        this.sequences = sequences;
    }

    /** When the back-off ends. It does not bind a new leader. */
    long retryNs() {
        return retryNs;
    }

    /** The answer that the partition is backing off from, in words, or null. */
    @Nullable
    String lastRefusal() {
        return lastRefusal == null
                ? null
                : explain(lastRefusal.error(), lastRefusal.result().message());
    }

    void succeeded(OutgoingBatch outgoing) {
        if (outgoing == queue.batches().peekFirst()) {
            clear();
        }
    }

    void clear() {
        lastRefusal = null;
        retryNs = 0;
    }

    void handle(OutgoingBatch outgoing, Attempt attempt) {
        if (attempt.mayHaveWritten()) {
            sender.producerIds().attemptInDoubt();
        }
        if (attempt instanceof Attempt.Answered answer) {
            handleAnswer(outgoing, answer);
        } else if (attempt instanceof Attempt.Lost lost) {
            lastRefusal = null;
            retry(
                    outgoing,
                    lost.error(),
                    lost.error().exception(String.valueOf(lost.cause().getMessage())));
        }
    }

    private void handleAnswer(OutgoingBatch outgoing, Attempt.Answered answer) {
        KafkaException error = exception(answer, answer.result().message());
        switch (ProduceErrorPolicy.to(answer.error(), answer.brokerVersion()).action()) {
            case RETRY -> retryRefused(outgoing, answer, error);
            case REFRESH_AND_RETRY -> {
                retryRefused(outgoing, answer, error);
                sender.metadataUpdater().refresh();
                if (sender.metadataUpdater().takeHint(topic, answer.result(), answer.endpoints())) {
                    retryNs = 0;
                }
            }
            case SPLIT -> split(outgoing, error);
            case DROP_INVALID_RECORDS -> dropInvalidRecords(outgoing, answer, error);
            case RESEQUENCE -> resequence(outgoing, answer, error);
            case FAIL -> queue.fail(outgoing, error, false);
            case HALT -> {
                sender.producerIds().halt(error);
                queue.fail(outgoing, error, false);
            }
            case SUCCEED -> throw new IllegalArgumentException("Nothing to recover from");
        }
    }

    private void retryRefused(OutgoingBatch outgoing, Attempt.Answered answer, KafkaException error) {
        lastRefusal = answer;
        retry(outgoing, answer.error(), error);
    }

    private void retry(OutgoingBatch outgoing, ErrorCode code, KafkaException error) {
        if (sender.producerIds().refusal() != null) {
            // It is about to fail with its transaction or producer, whose error is the one to report.
            return;
        }
        if (outgoing.retries() >= delivery.retries()) {
            queue.fail(outgoing, error, false);
            return;
        }
        retryNs = Math.max(retryNs, context.retryTime(outgoing.retries()));
        outgoing.spendRetry();
        sender.retryLog().retrying(partition, delivery.retries() - outgoing.retries(), code);
        context.listener().batchRetried(partition.topic(), outgoing.count());
    }

    private void split(OutgoingBatch outgoing, KafkaException error) {
        if (outgoing.count() > 1) {
            topic.configCheck().shrinkBelow(outgoing.builder().plainSize());
        }
        // The pieces of a batch that may be in the log would not be recognised as its duplicates.
        if (outgoing.count() == 1 || outgoing.isInDoubt()) {
            queue.fail(outgoing, error, outgoing.count() == 1);
        } else {
            queue.halve(outgoing);
        }
    }

    private void dropInvalidRecords(OutgoingBatch outgoing, Attempt.Answered answer, KafkaException error) {
        SortedMap<Integer, KafkaException> invalidRecords = new TreeMap<>();
        for (Produce.RecordError named : answer.result().recordErrors()) {
            if (named.index() >= 0 && named.index() < outgoing.count()) {
                invalidRecords.put(named.index(), exception(answer, named.message()));
            }
        }
        if (outgoing.count() == 1 || outgoing.isInDoubt()) {
            queue.fail(outgoing, invalidRecords.getOrDefault(0, error), outgoing.count() == 1);
            return;
        }
        if (invalidRecords.isEmpty()) {
            queue.halve(outgoing);
            return;
        }
        sequences.abandon(outgoing);
        List<int[]> groups = groups(outgoing.count(), invalidRecords);
        List<OutgoingBatch> pieces = queue.breakUp(outgoing, groups);
        for (int i = 0; i < pieces.size(); i++) {
            KafkaException own = invalidRecords.get(groups.get(i)[0]);
            if (own != null && !pieces.get(i).isResolved()) {
                queue.fail(pieces.get(i), own, true);
            }
        }
    }

    /**
     * Each invalid record on its own, and the valid ones together: all of them, or those on each side of the first
     * invalid record.
     */
    private List<int[]> groups(int count, SortedMap<Integer, KafkaException> invalidRecords) {
        int cut = delivery.stopOnFailure() ? invalidRecords.firstKey() : count;
        List<int[]> groups = new ArrayList<>();
        groups.add(validRecords(0, cut, invalidRecords.keySet()));
        invalidRecords.keySet().forEach(index -> groups.add(new int[] {index}));
        groups.add(validRecords(cut, count, invalidRecords.keySet()));
        groups.removeIf(group -> group.length == 0);
        return groups;
    }

    private static int[] validRecords(int from, int to, Set<Integer> invalidRecords) {
        return IntStream.range(from, to)
                .filter(i -> !invalidRecords.contains(i))
                .toArray();
    }

    private void resequence(OutgoingBatch outgoing, Attempt.Answered answer, KafkaException error) {
        if (delivery.idempotent() && !outgoing.sentFirst) {
            // It only arrived ahead of its predecessor, and goes again unchanged once that is settled.
            return;
        }
        if (delivery.idempotent() && outgoing.isInDoubt() && answer.error() == ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER) {
            outgoing.outOfSequence = error;
            return;
        }
        if (!delivery.idempotent() || delivery.transactionalId() != null || outgoing.isInDoubt()) {
            queue.fail(outgoing, error, false);
            return;
        }
        boolean explained = sequences.hasGap();
        sequences.abandon(outgoing);
        if (!explained) {
            retryRefused(outgoing, answer, error);
        }
    }

    private KafkaException exception(Attempt.Answered answer, @Nullable String brokerMessage) {
        String message = "The write to " + partition + " was refused by " + answer.broker() + ": "
                + explain(answer.error(), brokerMessage);
        return answer.error() == ErrorCode.TOPIC_AUTHORIZATION_FAILED
                ? new TopicAuthorizationException(message, Set.of(partition.topic()))
                : answer.error().exception(message);
    }

    private String explain(ErrorCode error, @Nullable String brokerMessage) {
        PartitionLayout layout = topic.partition(partition.partition());
        boolean aboutReplicas =
                error == ErrorCode.NOT_ENOUGH_REPLICAS || error == ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND;
        if (layout == null || !aboutReplicas) {
            return ErrorAdvice.explain(error, brokerMessage);
        }
        int minimum = topic.configCheck().minInSync();
        String count = layout.inSync().size() + " of " + layout.replicas().size() + " replicas in sync"
                + (minimum == TopicConfigCheck.UNKNOWN ? "" : ", min.insync.replicas=" + minimum);
        return ErrorAdvice.explain(error, brokerMessage == null ? count : count + "; " + brokerMessage);
    }
}
