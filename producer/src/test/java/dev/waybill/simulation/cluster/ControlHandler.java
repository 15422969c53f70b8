package dev.waybill.simulation.cluster;

import static dev.waybill.internal.wire.ErrorCode.CONCURRENT_TRANSACTIONS;
import static dev.waybill.internal.wire.ErrorCode.COORDINATOR_LOAD_IN_PROGRESS;
import static dev.waybill.internal.wire.ErrorCode.COORDINATOR_NOT_AVAILABLE;
import static dev.waybill.internal.wire.ErrorCode.FENCED_INSTANCE_ID;
import static dev.waybill.internal.wire.ErrorCode.GROUP_AUTHORIZATION_FAILED;
import static dev.waybill.internal.wire.ErrorCode.ILLEGAL_GENERATION;
import static dev.waybill.internal.wire.ErrorCode.LEADER_NOT_AVAILABLE;
import static dev.waybill.internal.wire.ErrorCode.NONE;
import static dev.waybill.internal.wire.ErrorCode.NOT_COORDINATOR;
import static dev.waybill.internal.wire.ErrorCode.OPERATION_NOT_ATTEMPTED;
import static dev.waybill.internal.wire.ErrorCode.REBOOTSTRAP_REQUIRED;
import static dev.waybill.internal.wire.ErrorCode.REQUEST_TIMED_OUT;
import static dev.waybill.internal.wire.ErrorCode.TOPIC_AUTHORIZATION_FAILED;
import static dev.waybill.internal.wire.ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
import static dev.waybill.internal.wire.ErrorCode.TRANSACTION_ABORTABLE;
import static dev.waybill.internal.wire.ErrorCode.UNKNOWN_MEMBER_ID;
import static dev.waybill.internal.wire.ErrorCode.UNKNOWN_PRODUCER_ID;
import static dev.waybill.internal.wire.ErrorCode.UNKNOWN_SERVER_ERROR;
import static dev.waybill.internal.wire.ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;

import dev.waybill.internal.wire.AddOffsetsToTxn;
import dev.waybill.internal.wire.AddPartitionsToTxn;
import dev.waybill.internal.wire.DescribeConfigs;
import dev.waybill.internal.wire.EndTxn;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Fetch;
import dev.waybill.internal.wire.FindCoordinator;
import dev.waybill.internal.wire.InitProducerId;
import dev.waybill.internal.wire.ListOffsets;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.internal.wire.Request;
import dev.waybill.internal.wire.TxnOffsetCommit;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.SeededRandom;
import dev.waybill.simulation.world.World;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** A broker's answer to one request other than Produce. */
final class ControlHandler {
    private static final List<ErrorCode> COORDINATOR_TROUBLE = List.of(
            COORDINATOR_NOT_AVAILABLE,
            NOT_COORDINATOR,
            COORDINATOR_LOAD_IN_PROGRESS,
            CONCURRENT_TRANSACTIONS,
            REQUEST_TIMED_OUT);
    private static final List<ErrorCode> GROUP_REFUSALS = List.of(
            ILLEGAL_GENERATION,
            UNKNOWN_MEMBER_ID,
            FENCED_INSTANCE_ID,
            GROUP_AUTHORIZATION_FAILED,
            TRANSACTION_ABORTABLE);

    private final World world;
    private final SeededRandom random;
    private final Cluster cluster;
    private final Coordinator coordinator;
    private final Broker broker;
    private final short version;
    private final int throttleMs;

    ControlHandler(World world, Cluster cluster, Broker broker, short version, int throttleMs) {
        this.world = world;
        this.random = world.random();
        this.cluster = cluster;
        this.coordinator = cluster.coordinator();
        this.broker = broker;
        this.version = version;
        this.throttleMs = throttleMs;
    }

    Object handle(Request<?> request) {
        return switch (request.api()) {
            case METADATA -> metadata((Metadata.Call) request);
            case FETCH -> cluster.reading().fetch(broker, (Fetch.Call) request, throttleMs);
            case LIST_OFFSETS -> cluster.reading().listOffsets(broker, (ListOffsets.Call) request, throttleMs);
            case DESCRIBE_CONFIGS -> describeConfigs((DescribeConfigs.Call) request);
            case INIT_PRODUCER_ID -> init((InitProducerId.Call) request);
            case FIND_COORDINATOR -> findCoordinator((FindCoordinator.Call) request);
            case ADD_PARTITIONS_TO_TXN -> addPartitions((AddPartitionsToTxn.Call) request);
            case ADD_OFFSETS_TO_TXN -> addOffsets((AddOffsetsToTxn.Call) request);
            case TXN_OFFSET_COMMIT -> commitOffsets((TxnOffsetCommit.Call) request);
            case END_TXN -> end((EndTxn.Call) request);
            case API_VERSIONS -> cluster.versions();
            default -> throw new IllegalArgumentException("The engine has no business sending " + request);
        };
    }

    private Metadata.Reply metadata(Metadata.Call call) {
        Cluster.View view = cluster.view(world.injects(Fault.STALE_METADATA) ? random.between(1, 4) : 0);
        ErrorCode trouble = world.injects(Fault.METADATA_ERROR)
                ? random.pick(List.of(
                        LEADER_NOT_AVAILABLE,
                        UNKNOWN_TOPIC_OR_PARTITION,
                        TOPIC_AUTHORIZATION_FAILED,
                        REBOOTSTRAP_REQUIRED))
                : NONE;
        if (trouble == REBOOTSTRAP_REQUIRED) {
            // A broker too old to say so can still be too newly started to know any broker.
            return new Metadata.Reply(List.of(), Cluster.ID, version >= 13 ? trouble : NONE, List.of(), throttleMs);
        }
        List<Metadata.Topic> topics = new ArrayList<>();
        for (String name : call.topics()) {
            Metadata.Topic topic = trouble == NONE ? view.topics().get(name) : null;
            ErrorCode error = trouble == NONE ? UNKNOWN_TOPIC_OR_PARTITION : trouble;
            topics.add(topic != null ? topic : new Metadata.Topic(name, Uuid.ZERO_UUID, error, List.of()));
        }
        return new Metadata.Reply(view.brokers(), Cluster.ID, NONE, topics, throttleMs);
    }

    private DescribeConfigs.Reply describeConfigs(DescribeConfigs.Call call) {
        List<DescribeConfigs.Topic> topics = new ArrayList<>();
        for (String name : call.topics()) {
            Topic topic = cluster.topic(name);
            ErrorCode error = cluster.hidesSettings()
                    ? TOPIC_AUTHORIZATION_FAILED
                    : topic == null ? UNKNOWN_TOPIC_OR_PARTITION : NONE;
            topics.add(new DescribeConfigs.Topic(name, error, error == NONE ? topic.settings() : Map.of()));
        }
        return new DescribeConfigs.Reply(topics, throttleMs);
    }

    private InitProducerId.Reply init(InitProducerId.Call call) {
        if (call.transactionalId() == null) {
            // Brokers always give epoch 0. A late one stands for a producer that has been bumping for a long time.
            short epoch = (short) random.pick(0, 0, Short.MAX_VALUE - 2);
            return world.injects(Fault.COORDINATOR_ERROR)
                    ? new InitProducerId.Reply(COORDINATOR_LOAD_IN_PROGRESS, -1, (short) -1, throttleMs)
                    : new InitProducerId.Reply(NONE, cluster.newProducerId(), epoch, throttleMs);
        }
        ErrorCode error =
                asCoordinator(FindCoordinator.KeyType.TRANSACTION, List.of(), () -> coordinator.init(call, version));
        return error == NONE
                ? new InitProducerId.Reply(error, coordinator.producerId(), coordinator.epoch(), throttleMs)
                : new InitProducerId.Reply(error, -1, (short) -1, throttleMs);
    }

    private FindCoordinator.Reply findCoordinator(FindCoordinator.Call call) {
        Broker host =
                world.injects(Fault.STALE_METADATA) ? random.pick(cluster.brokers()) : coordinator.host(call.type());
        return !host.isUp() || world.injects(Fault.COORDINATOR_ERROR)
                ? new FindCoordinator.Reply(COORDINATOR_NOT_AVAILABLE, null, null, throttleMs)
                : new FindCoordinator.Reply(NONE, null, host.endpoint(), throttleMs);
    }

    private AddPartitionsToTxn.Reply addPartitions(AddPartitionsToTxn.Call call) {
        boolean allExist = call.partitions().stream().allMatch(name -> cluster.partition(name) != null);
        ErrorCode error = asCoordinator(
                FindCoordinator.KeyType.TRANSACTION,
                List.of(TOPIC_AUTHORIZATION_FAILED, UNKNOWN_PRODUCER_ID, TRANSACTION_ABORTABLE),
                () -> allExist
                        ? coordinator.add(call.producerId(), call.epoch(), call.partitions())
                        : OPERATION_NOT_ATTEMPTED);
        Map<TopicPartition, ErrorCode> errors = new LinkedHashMap<>();
        for (TopicPartition name : call.partitions()) {
            boolean isCause = error == OPERATION_NOT_ATTEMPTED && cluster.partition(name) == null;
            errors.put(name, isCause ? UNKNOWN_TOPIC_OR_PARTITION : error);
        }
        return new AddPartitionsToTxn.Reply(errors, throttleMs);
    }

    private AddOffsetsToTxn.Reply addOffsets(AddOffsetsToTxn.Call call) {
        ErrorCode error = asCoordinator(
                FindCoordinator.KeyType.TRANSACTION,
                List.of(GROUP_AUTHORIZATION_FAILED, UNKNOWN_PRODUCER_ID, TRANSACTION_ABORTABLE),
                () -> coordinator.add(call.producerId(), call.epoch(), List.of(Coordinator.OFFSETS)));
        return new AddOffsetsToTxn.Reply(error, throttleMs);
    }

    private TxnOffsetCommit.Reply commitOffsets(TxnOffsetCommit.Call call) {
        ErrorCode error = asCoordinator(
                FindCoordinator.KeyType.GROUP, GROUP_REFUSALS, () -> coordinator.commitOffsets(call, version >= 5));
        Map<TopicPartition, ErrorCode> errors = new LinkedHashMap<>();
        call.offsets().keySet().forEach(name -> errors.put(name, error));
        return new TxnOffsetCommit.Reply(errors, throttleMs);
    }

    private EndTxn.Reply end(EndTxn.Call call) {
        boolean bumping = version >= 5;
        ErrorCode error =
                asCoordinator(FindCoordinator.KeyType.TRANSACTION, List.of(), () -> coordinator.end(call, bumping));
        return error == NONE && bumping
                ? new EndTxn.Reply(error, coordinator.producerId(), coordinator.epoch(), throttleMs)
                : new EndTxn.Reply(error, -1, (short) -1, throttleMs);
    }

    /** Does a coordinator's {@code work}, unless this broker is not that coordinator or a fault intervenes. */
    private ErrorCode asCoordinator(FindCoordinator.KeyType type, List<ErrorCode> refusals, Supplier<ErrorCode> work) {
        if (coordinator.host(type) != broker) {
            return NOT_COORDINATOR;
        }
        if (world.injects(Fault.COORDINATOR_ERROR)) {
            return random.pick(COORDINATOR_TROUBLE);
        }
        if (!refusals.isEmpty() && world.injects(Fault.TRANSACTION_ERROR)) {
            return random.pick(refusals);
        }
        if (world.injects(Fault.FATAL_ERROR)) {
            cluster.refuseForGood();
            return random.pick(List.of(TRANSACTIONAL_ID_AUTHORIZATION_FAILED, UNKNOWN_SERVER_ERROR));
        }
        ErrorCode error = work.get();
        // A coordinator that loses its place while it writes cannot say whether the write counted.
        return error == NONE && world.injects(Fault.ERROR_AFTER_APPEND)
                ? random.pick(List.of(NOT_COORDINATOR, COORDINATOR_NOT_AVAILABLE))
                : error;
    }
}
