package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.engine.producerid.TransactionState.Offsets;
import dev.waybill.internal.wire.AddOffsetsToTxn;
import dev.waybill.internal.wire.AddPartitionsToTxn;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.TxnOffsetCommit;
import dev.waybill.internal.wire.batch.ProducerId;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** The partitions and consumer groups of the open transaction, and the calls that bring them into it. */
final class TransactionMembers {
    private final ProducerIdManager producerIds;
    private final TransactionState state;
    private final TransactionEpoch epoch;
    private final Coordinators coordinators;
    private final Set<TopicPartition> added = new HashSet<>();
    private final Set<TopicPartition> toAdd = new LinkedHashSet<>();
    private final Set<String> addedGroups = new HashSet<>();
    private boolean begunAtCoordinator;

    TransactionMembers(
            ProducerIdManager producerIds, TransactionState state, TransactionEpoch epoch, Coordinators coordinators) {
        this.producerIds = producerIds;
        this.state = state;
        this.epoch = epoch;
        this.coordinators = coordinators;
    }

    /** Whether this partition may be written to. If not, it is added by a later {@link #startAddition}. */
    boolean admit(TopicPartition partition) {
        boolean joined = epoch.isV2() || added.contains(partition);
        if (!joined && toAdd.add(partition)) {
            producerIds.context.timers().again();
        }
        return joined;
    }

    /** Under version 2, any write may be what begins the transaction. */
    void batchSent() {
        begunAtCoordinator = true;
    }

    /** Whether the coordinator has a transaction to end. An addition that went unanswered may have begun one too. */
    boolean hasBegunAtCoordinator() {
        return begunAtCoordinator;
    }

    /** Starts the call for the partitions or offsets that wait. Returns false if none do. */
    boolean startAddition() {
        Offsets offsets = state.nextOffsets();
        if (!toAdd.isEmpty()) {
            addPartitions();
        } else if (offsets == null) {
            return false;
        } else if (epoch.isV2() || addedGroups.contains(offsets.group().groupId())) {
            sendOffsets(offsets);
        } else {
            addGroup(offsets.group().groupId());
        }
        return true;
    }

    void clear() {
        added.clear();
        toAdd.clear();
        addedGroups.clear();
        begunAtCoordinator = false;
    }

    private void addPartitions() {
        ProducerId producer = epoch.producer();
        Set<TopicPartition> joining = new LinkedHashSet<>(toAdd);
        coordinators.call(
                new AddPartitionsToTxn.Call(
                        coordinators.transactionalId(), producer.id(), producer.epoch(), List.copyOf(joining)),
                reply -> TransactionErrors.worst(reply.errors()),
                reply -> {
                    begunAtCoordinator = true;
                    added.addAll(joining);
                    toAdd.removeAll(joining);
                    producerIds.changed();
                },
                error -> refused(Api.ADD_PARTITIONS_TO_TXN, error, TransactionErrors.forPartitions(error, joining)));
    }

    private void addGroup(String groupId) {
        ProducerId producer = epoch.producer();
        coordinators.call(
                new AddOffsetsToTxn.Call(coordinators.transactionalId(), producer.id(), producer.epoch(), groupId),
                AddOffsetsToTxn.Reply::error,
                reply -> {
                    begunAtCoordinator = true;
                    addedGroups.add(groupId);
                },
                error -> offsetsRefused(Api.ADD_OFFSETS_TO_TXN, error));
    }

    private void sendOffsets(Offsets offsets) {
        ProducerId producer = epoch.producer();
        ConsumerGroupMetadata group = offsets.group();
        begunAtCoordinator = true;
        coordinators.callGroup(
                group.groupId(),
                new TxnOffsetCommit.Call(
                        coordinators.transactionalId(),
                        producer.id(),
                        producer.epoch(),
                        group.groupId(),
                        group.generationId(),
                        group.memberId(),
                        group.groupInstanceId().orElse(null),
                        offsets.offsets()),
                reply -> TransactionErrors.worst(reply.errors()),
                reply -> state.offsetsSent(offsets),
                error -> offsetsRefused(Api.TXN_OFFSET_COMMIT, error));
    }

    private void offsetsRefused(Api api, ErrorCode error) {
        KafkaException cause = TransactionErrors.exception(api, error, "");
        if (error == ErrorCode.UNSUPPORTED_VERSION) {
            // KafkaProducer throws this one as it is, and wraps it only for later calls.
            state.failOffsets(cause);
        }
        refused(api, error, cause);
        state.failOffsets(cause);
    }

    private void refused(Api api, ErrorCode error, KafkaException cause) {
        if (!TransactionErrors.isAbortable(api, error)) {
            producerIds.halt(cause);
            return;
        }
        if (error == ErrorCode.UNKNOWN_PRODUCER_ID) {
            epoch.invalidate();
        }
        state.recordFailed(cause);
    }
}
