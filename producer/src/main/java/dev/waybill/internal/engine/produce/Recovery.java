package dev.waybill.internal.engine.produce;

import dev.waybill.internal.engine.cluster.TopicAudit;
import dev.waybill.internal.engine.cluster.TrackedTopic;
import dev.waybill.internal.engine.connection.Context;
import dev.waybill.internal.engine.connection.Remedies;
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

/** Carries out the {@link Reaction} to one partition's failed attempts. A parcel that stays in the backlog is retried. */
final class Recovery {
    private final Context context;
    private final Shipping shipping;
    private final Settings.Delivery delivery;
    private final TopicPartition partition;
    private final TrackedTopic topic;
    private final Backlog backlog;
    private final Numbering numbering;
    private long retryNs;
    private Attempt.@Nullable Answered lastRefusal;

    Recovery(
            Context context,
            Shipping shipping,
            TopicPartition partition,
            TrackedTopic topic,
            Backlog backlog,
            Numbering numbering) {
        this.context = context;
        this.shipping = shipping;
        this.delivery = context.settings().delivery();
        this.partition = partition;
        this.topic = topic;
        this.backlog = backlog;
        this.numbering = numbering;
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

    void succeeded(Parcel parcel) {
        if (parcel == backlog.parcels().peekFirst()) {
            clear();
        }
    }

    void clear() {
        lastRefusal = null;
        retryNs = 0;
    }

    void handle(Parcel parcel, Attempt attempt) {
        if (attempt.mayHaveWritten()) {
            shipping.session().attemptInDoubt();
        }
        if (attempt instanceof Attempt.Answered answer) {
            handleAnswer(parcel, answer);
        } else if (attempt instanceof Attempt.Lost lost) {
            lastRefusal = null;
            retry(
                    parcel,
                    lost.error(),
                    lost.error().exception(String.valueOf(lost.cause().getMessage())));
        }
    }

    private void handleAnswer(Parcel parcel, Attempt.Answered answer) {
        KafkaException error = exception(answer, answer.result().message());
        switch (Reaction.to(answer.error()).action()) {
            case RETRY -> retryRefused(parcel, answer, error);
            case REFRESH_AND_RETRY -> {
                retryRefused(parcel, answer, error);
                shipping.discovery().refresh();
                if (shipping.discovery().takeHint(topic, answer.result(), answer.endpoints())) {
                    retryNs = 0;
                }
            }
            case SPLIT -> split(parcel, error);
            case DROP_CULPRITS -> dropCulprits(parcel, answer, error);
            case RESEQUENCE -> resequence(parcel, answer, error);
            case FAIL -> backlog.fail(parcel, error, false);
            case HALT -> {
                shipping.session().halt(error);
                backlog.fail(parcel, error, false);
            }
            case SUCCEED -> throw new IllegalArgumentException("Nothing to recover from");
        }
    }

    private void retryRefused(Parcel parcel, Attempt.Answered answer, KafkaException error) {
        lastRefusal = answer;
        retry(parcel, answer.error(), error);
    }

    private void retry(Parcel parcel, ErrorCode code, KafkaException error) {
        if (shipping.session().refusal() != null) {
            // It is about to fail with its transaction or producer, whose error is the one to report.
            return;
        }
        if (parcel.retries() >= delivery.retries()) {
            backlog.fail(parcel, error, false);
            return;
        }
        retryNs = Math.max(retryNs, context.retryTime(parcel.retries()));
        parcel.spendRetry();
        shipping.retryLog().retrying(partition, delivery.retries() - parcel.retries(), code);
        context.activity().batchRetried(partition.topic(), parcel.count());
    }

    private void split(Parcel parcel, KafkaException error) {
        if (parcel.count() > 1) {
            topic.audit().shrinkBelow(parcel.block().plainSize());
        }
        // The pieces of a batch that may be in the log would not be recognised as its duplicates.
        if (parcel.count() == 1 || parcel.isInDoubt()) {
            backlog.fail(parcel, error, parcel.count() == 1);
        } else {
            backlog.halve(parcel);
        }
    }

    private void dropCulprits(Parcel parcel, Attempt.Answered answer, KafkaException error) {
        SortedMap<Integer, KafkaException> culprits = new TreeMap<>();
        for (Produce.RecordError named : answer.result().recordErrors()) {
            if (named.index() >= 0 && named.index() < parcel.count()) {
                culprits.put(named.index(), exception(answer, named.message()));
            }
        }
        if (culprits.isEmpty() || parcel.count() == 1 || parcel.isInDoubt()) {
            backlog.fail(parcel, culprits.getOrDefault(0, error), parcel.count() == 1);
            return;
        }
        numbering.abandon(parcel);
        List<int[]> groups = groups(parcel.count(), culprits);
        List<Parcel> pieces = backlog.breakUp(parcel, groups);
        for (int i = 0; i < pieces.size(); i++) {
            KafkaException own = culprits.get(groups.get(i)[0]);
            if (own != null && !pieces.get(i).isResolved()) {
                backlog.fail(pieces.get(i), own, true);
            }
        }
    }

    /** Each culprit on its own, and the innocent together: all of them, or those on each side of the first culprit. */
    private List<int[]> groups(int count, SortedMap<Integer, KafkaException> culprits) {
        int cut = delivery.stopOnFailure() ? culprits.firstKey() : count;
        List<int[]> groups = new ArrayList<>();
        groups.add(innocent(0, cut, culprits.keySet()));
        culprits.keySet().forEach(index -> groups.add(new int[] {index}));
        groups.add(innocent(cut, count, culprits.keySet()));
        groups.removeIf(group -> group.length == 0);
        return groups;
    }

    private static int[] innocent(int from, int to, Set<Integer> culprits) {
        return IntStream.range(from, to).filter(i -> !culprits.contains(i)).toArray();
    }

    private void resequence(Parcel parcel, Attempt.Answered answer, KafkaException error) {
        if (delivery.idempotent() && !parcel.sentFirst) {
            // It only arrived ahead of its predecessor, and goes again unchanged once that is settled.
            return;
        }
        if (!delivery.idempotent() || delivery.transactionalId() != null || parcel.isInDoubt()) {
            backlog.fail(parcel, error, false);
            return;
        }
        boolean explained = numbering.hasGap();
        numbering.abandon(parcel);
        if (!explained) {
            retryRefused(parcel, answer, error);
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
            return Remedies.explain(error, brokerMessage);
        }
        int minimum = topic.audit().minInSync();
        String count = layout.inSync().size() + " of " + layout.replicas().size() + " replicas in sync"
                + (minimum == TopicAudit.UNKNOWN ? "" : ", min.insync.replicas=" + minimum);
        return Remedies.explain(error, brokerMessage == null ? count : count + "; " + brokerMessage);
    }
}
