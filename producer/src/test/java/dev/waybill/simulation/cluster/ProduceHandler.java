package dev.waybill.simulation.cluster;

import static dev.waybill.internal.wire.ErrorCode.CLUSTER_AUTHORIZATION_FAILED;
import static dev.waybill.internal.wire.ErrorCode.CONCURRENT_TRANSACTIONS;
import static dev.waybill.internal.wire.ErrorCode.CORRUPT_MESSAGE;
import static dev.waybill.internal.wire.ErrorCode.DUPLICATE_SEQUENCE_NUMBER;
import static dev.waybill.internal.wire.ErrorCode.FENCED_LEADER_EPOCH;
import static dev.waybill.internal.wire.ErrorCode.INCONSISTENT_TOPIC_ID;
import static dev.waybill.internal.wire.ErrorCode.INVALID_PRODUCER_EPOCH;
import static dev.waybill.internal.wire.ErrorCode.INVALID_PRODUCER_ID_MAPPING;
import static dev.waybill.internal.wire.ErrorCode.INVALID_RECORD;
import static dev.waybill.internal.wire.ErrorCode.INVALID_REQUEST;
import static dev.waybill.internal.wire.ErrorCode.INVALID_REQUIRED_ACKS;
import static dev.waybill.internal.wire.ErrorCode.INVALID_TIMESTAMP;
import static dev.waybill.internal.wire.ErrorCode.INVALID_TOPIC_EXCEPTION;
import static dev.waybill.internal.wire.ErrorCode.INVALID_TXN_STATE;
import static dev.waybill.internal.wire.ErrorCode.KAFKA_STORAGE_ERROR;
import static dev.waybill.internal.wire.ErrorCode.LEADER_NOT_AVAILABLE;
import static dev.waybill.internal.wire.ErrorCode.MESSAGE_TOO_LARGE;
import static dev.waybill.internal.wire.ErrorCode.NETWORK_EXCEPTION;
import static dev.waybill.internal.wire.ErrorCode.NONE;
import static dev.waybill.internal.wire.ErrorCode.NOT_ENOUGH_REPLICAS;
import static dev.waybill.internal.wire.ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND;
import static dev.waybill.internal.wire.ErrorCode.NOT_LEADER_OR_FOLLOWER;
import static dev.waybill.internal.wire.ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER;
import static dev.waybill.internal.wire.ErrorCode.PRODUCER_FENCED;
import static dev.waybill.internal.wire.ErrorCode.RECORD_LIST_TOO_LARGE;
import static dev.waybill.internal.wire.ErrorCode.REPLICA_NOT_AVAILABLE;
import static dev.waybill.internal.wire.ErrorCode.REQUEST_TIMED_OUT;
import static dev.waybill.internal.wire.ErrorCode.TOPIC_AUTHORIZATION_FAILED;
import static dev.waybill.internal.wire.ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
import static dev.waybill.internal.wire.ErrorCode.TRANSACTION_ABORTABLE;
import static dev.waybill.internal.wire.ErrorCode.UNKNOWN_LEADER_EPOCH;
import static dev.waybill.internal.wire.ErrorCode.UNKNOWN_PRODUCER_ID;
import static dev.waybill.internal.wire.ErrorCode.UNKNOWN_SERVER_ERROR;
import static dev.waybill.internal.wire.ErrorCode.UNKNOWN_TOPIC_ID;
import static dev.waybill.internal.wire.ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
import static dev.waybill.internal.wire.ErrorCode.UNSUPPORTED_COMPRESSION_TYPE;
import static dev.waybill.internal.wire.ErrorCode.UNSUPPORTED_FOR_MESSAGE_FORMAT;
import static dev.waybill.internal.wire.ErrorCode.UNSUPPORTED_VERSION;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Produce;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.SeededRandom;
import dev.waybill.simulation.world.World;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;

/** A broker's work on one produce request: checks in Kafka's order, the append, and the wait for replication. */
final class ProduceHandler {
    /** Errors that a broker can give whether or not it has appended the batch. */
    private static final List<ErrorCode> AMBIGUOUS = List.of(
            NETWORK_EXCEPTION,
            REQUEST_TIMED_OUT,
            NOT_ENOUGH_REPLICAS_AFTER_APPEND,
            NOT_LEADER_OR_FOLLOWER,
            KAFKA_STORAGE_ERROR,
            UNKNOWN_TOPIC_OR_PARTITION,
            LEADER_NOT_AVAILABLE,
            REPLICA_NOT_AVAILABLE,
            FENCED_LEADER_EPOCH,
            UNKNOWN_LEADER_EPOCH,
            UNKNOWN_TOPIC_ID,
            INCONSISTENT_TOPIC_ID,
            UNKNOWN_SERVER_ERROR);

    private static final List<ErrorCode> TRANSIENT =
            List.of(NOT_ENOUGH_REPLICAS, CORRUPT_MESSAGE, CONCURRENT_TRANSACTIONS);
    private static final List<ErrorCode> REFUSALS = List.of(
            MESSAGE_TOO_LARGE,
            RECORD_LIST_TOO_LARGE,
            INVALID_RECORD,
            INVALID_TIMESTAMP,
            INVALID_TOPIC_EXCEPTION,
            INVALID_REQUIRED_ACKS,
            TOPIC_AUTHORIZATION_FAILED,
            INVALID_REQUEST,
            UNSUPPORTED_FOR_MESSAGE_FORMAT,
            UNSUPPORTED_COMPRESSION_TYPE);
    private static final List<ErrorCode> OUT_OF_SEQUENCE =
            List.of(OUT_OF_ORDER_SEQUENCE_NUMBER, UNKNOWN_PRODUCER_ID, INVALID_PRODUCER_EPOCH);
    private static final List<ErrorCode> ABORTING = List.of(INVALID_TXN_STATE, TRANSACTION_ABORTABLE);
    private static final List<ErrorCode> FATAL = List.of(
            CLUSTER_AUTHORIZATION_FAILED,
            UNSUPPORTED_VERSION,
            INVALID_PRODUCER_ID_MAPPING,
            TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
            PRODUCER_FENCED);

    private final World world;
    private final Cluster cluster;
    private final Broker broker;
    private final Produce.Call call;
    private final short version;
    private final int throttleMs;
    private final Consumer<Object> respond;
    private final Produce.Result[] results;
    private final Set<Endpoint> leaders = new LinkedHashSet<>();
    private int unanswered;

    ProduceHandler(
            World world,
            Cluster cluster,
            Broker broker,
            Produce.Call call,
            short version,
            int throttleMs,
            Consumer<Object> respond) {
        this.world = world;
        this.cluster = cluster;
        this.broker = broker;
        this.call = call;
        this.version = version;
        this.throttleMs = throttleMs;
        this.respond = respond;
        results = new Produce.Result[call.parts().size()];
        unanswered = results.length;
    }

    void handle(List<Batch> batches) {
        cluster.arrived(batches.size());
        for (int i = 0; i < batches.size(); i++) {
            handle(i, batches.get(i));
        }
    }

    private void handle(int index, Batch batch) {
        Produce.Part part = call.parts().get(index);
        Partition partition = cluster.partition(part.partition());
        ErrorCode error = inventError(batch);
        if (error == NONE) {
            error = checkPlace(part, partition);
        }
        if (error == NONE
                && batch.bytes() > cluster.topic(part.partition().topic()).maxBatchBytes()) {
            error = MESSAGE_TOO_LARGE;
            cluster.refuseForSize();
        }
        if (error != NONE) {
            answer(index, error, -1, List.of());
        } else if (!batch.invalid().isEmpty()) {
            refuseRecords(index, batch);
        } else {
            append(index, batch, partition);
        }
    }

    private ErrorCode inventError(Batch batch) {
        if (cluster.script != null && !cluster.script.refusals.isEmpty()) {
            return cluster.script.refusals.remove();
        }
        SeededRandom random = world.random();
        if (world.injects(Fault.RETRIABLE_ERROR)) {
            ErrorCode error = random.pick(random.oneIn(2) ? TRANSIENT : AMBIGUOUS);
            return error == CORRUPT_MESSAGE && !namesRecords() ? NOT_ENOUGH_REPLICAS : error;
        }
        if (world.injects(Fault.BATCH_REFUSED)) {
            return random.pick(REFUSALS);
        }
        if (batch.isIdempotent() && world.injects(Fault.SEQUENCE_ERROR)) {
            return random.pick(OUT_OF_SEQUENCE);
        }
        if (batch.transactional() && world.injects(Fault.TRANSACTION_ERROR)) {
            return random.pick(ABORTING);
        }
        if (world.injects(Fault.FATAL_ERROR)) {
            cluster.refuseForGood();
            return random.pick(FATAL);
        }
        return NONE;
    }

    private ErrorCode checkPlace(Produce.Part part, Partition partition) {
        if (version >= Produce.FIRST_VERSION_WITH_TOPIC_IDS) {
            Topic topic = cluster.topic(part.partition().topic());
            if (topic == null || !topic.id.equals(part.topicId())) {
                return UNKNOWN_TOPIC_ID;
            }
        }
        if (partition == null) {
            return UNKNOWN_TOPIC_OR_PARTITION;
        }
        if (partition.leader() != broker) {
            return NOT_LEADER_OR_FOLLOWER;
        }
        return call.acks() == -1 && !partition.hasEnoughReplicas() ? NOT_ENOUGH_REPLICAS : NONE;
    }

    private boolean namesRecords() {
        return version >= Produce.FIRST_VERSION_WITH_RECORD_ERRORS;
    }

    private void refuseRecords(int index, Batch batch) {
        if (!namesRecords()) {
            answer(
                    index,
                    world.random().pick(List.of(CORRUPT_MESSAGE, INVALID_RECORD, INVALID_TIMESTAMP)),
                    -1,
                    List.of());
            return;
        }
        List<Produce.RecordError> recordErrors = batch.invalid().stream()
                .map(position -> new Produce.RecordError(position, "invalid"))
                .toList();
        answer(index, world.random().oneIn(2) ? INVALID_RECORD : INVALID_TIMESTAMP, -1, recordErrors);
    }

    private void append(int index, Batch batch, Partition partition) {
        ErrorCode error = checkTransaction(batch, partition.log);
        Log.Stored duplicate = partition.log.duplicateOf(batch);
        if (error == NONE && duplicate == null) {
            error = partition.log.checkNumbers(batch, answerToUnknownProducer(batch));
        }
        if (error != NONE) {
            answer(index, error, -1, List.of());
            return;
        }
        long offset = (duplicate != null ? duplicate : partition.log.append(batch)).offset();
        world.trace("%s %s %s at %d", partition.log, duplicate != null ? "already has" : "appends", batch, offset);
        partition.replicate(cluster.script != null);
        if (world.injects(Fault.ERROR_AFTER_APPEND)) {
            answer(index, world.random().pick(AMBIGUOUS), -1, List.of());
        } else if (call.acks() == -1) {
            ErrorCode success =
                    duplicate != null && world.injects(Fault.DUPLICATE_ERROR) ? DUPLICATE_SEQUENCE_NUMBER : NONE;
            partition.whenReplicated(
                    call.timeoutMs(), late -> answer(index, late == NONE ? success : late, offset, List.of()));
        } else {
            answer(index, NONE, offset, List.of());
        }
    }

    private ErrorCode checkTransaction(Batch batch, Log log) {
        if (!batch.transactional() || log.inTransaction(batch.producerId(), batch.epoch())) {
            return NONE;
        }
        return cluster.coordinator().admit(batch.producerId(), batch.epoch(), log.name(), joinsTransactions());
    }

    private boolean joinsTransactions() {
        return version >= 12;
    }

    private ErrorCode answerToUnknownProducer(Batch batch) {
        return batch.transactional() && joinsTransactions()
                ? OUT_OF_ORDER_SEQUENCE_NUMBER
                : cluster.answerToUnknownProducer;
    }

    private void answer(int index, ErrorCode error, long offset, List<Produce.RecordError> recordErrors) {
        TopicPartition name = call.parts().get(index).partition();
        Partition partition = cluster.partition(name);
        boolean hint = version >= 10
                && (error == NOT_LEADER_OR_FOLLOWER || error == FENCED_LEADER_EPOCH)
                && partition != null
                && partition.leader() != null;
        if (hint) {
            leaders.add(partition.leader().endpoint());
        }
        results[index] = new Produce.Result(
                name,
                error,
                error == NONE ? offset : -1,
                -1,
                0,
                recordErrors,
                null,
                hint ? partition.leader().id : -1,
                hint ? partition.leaderEpoch() : -1);
        if (--unanswered == 0) {
            respond.accept(new Produce.Reply(List.of(results), List.copyOf(leaders), throttleMs));
        }
    }
}
