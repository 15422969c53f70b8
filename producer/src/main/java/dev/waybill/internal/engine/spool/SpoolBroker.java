package dev.waybill.internal.engine.spool;

import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ResponseHandler;
import dev.waybill.internal.engine.connection.Stalls;
import dev.waybill.internal.engine.produce.RequestSizeLimit;
import dev.waybill.internal.link.WrongBrokerException;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.spool.BatchMemory;
import dev.waybill.internal.support.BytePool;
import dev.waybill.internal.support.IntrusiveList;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.ListOffsets;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.internal.wire.Produce;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Gives the spool's partitions that one broker leads their steps, and gathers these into requests. */
final class SpoolBroker {
    final BatchMemory.Share memory;

    private final EngineContext context;
    private final SpoolSender sender;
    private final Connection connection;
    private final RequestSizeLimit sizeLimit;
    private final IntrusiveList<SpoolPartition> waiting = new IntrusiveList<>();

    /** Whether this link is known to lead to the spool's cluster. Another may have taken over the address. */
    private boolean verified;

    private boolean verifying;
    private long nextVerifyNs;
    private @Nullable String foreignCluster;
    private short version;

    // The requests that are being gathered.
    private InFlightProduce produce = new InFlightProduce();
    private final List<SpoolPartition> logEnds = new ArrayList<>();
    private boolean requestIsFull;

    SpoolBroker(EngineContext context, SpoolSender sender, Endpoint endpoint) {
        this.context = context;
        this.sender = sender;
        this.memory = sender.spool().memory().newShare();
        this.sizeLimit = new RequestSizeLimit(context.settings());
        this.connection = new Connection(context, endpoint, 0, this::connectionFailed);
    }

    Connection connection() {
        return connection;
    }

    /** What keeps requests from being sent, to follow "waiting for", or null. */
    @Nullable
    String obstacle() {
        return connection.isReady() && foreignCluster != null ? foreignCluster : connection.obstacle();
    }

    boolean hasWork() {
        return !waiting.isEmpty() || connection.inFlight() > 0;
    }

    /** The size up to which batches for this broker may grow. Several must fit the memory, or it could not be kept busy. */
    int largestBatchBytes(String topic) {
        int request = sizeLimit.bytes(version) - RequestSizeLimit.partBytes(topic, 0);
        long limit = Math.min(
                Math.min(request, context.settings().batching().recordBytes()),
                sender.spool().memory().totalBytes() / 4);
        return BytePool.fit((int) Math.max(1, Math.min(limit, BytePool.LARGEST)));
    }

    void offer(SpoolPartition partition) {
        if (waiting.isEmpty()) {
            context.timers().again();
        }
        waiting.add(partition.waitingNode);
    }

    void withdraw(SpoolPartition partition) {
        waiting.remove(partition.waitingNode);
    }

    void work() {
        verified &= connection.isReady();
        if (!waiting.isEmpty() && connection.prepare() && isVerified()) {
            version = connection.highestVersion(Api.PRODUCE);
            while (!waiting.isEmpty() && hasRoom()) {
                gather();
            }
        }
        connection.checkTimeouts();
    }

    private boolean hasRoom() {
        return connection.inFlight() < context.settings().connections().maxInFlight();
    }

    private void gather() {
        List<SpoolPartition> visited = new ArrayList<>();
        requestIsFull = false;
        while (!waiting.isEmpty() && hasRoom() && !requestIsFull) {
            SpoolPartition partition = waiting.first();
            partition.step(this);
            if (!requestIsFull) {
                waiting.remove(partition.waitingNode);
                visited.add(partition);
            }
        }
        InFlightProduce gathered = produce;
        produce = new InFlightProduce();
        gathered.send();
        sendLogEnds();
        visited.forEach(SpoolPartition::advance);
    }

    /** Says whether a batch fits the request that is being gathered. If not, its partition keeps its turn. */
    boolean makeRoom(String topic, int batchBytes) {
        int bytes = RequestSizeLimit.partBytes(topic, batchBytes);
        requestIsFull = !produce.parts.isEmpty() && bytes > sizeLimit.bytes(version) - produce.bytes;
        produce.bytes += requestIsFull ? 0 : bytes;
        return !requestIsFull;
    }

    void produce(SpoolPartition partition, Produce.Part part, int records) {
        produce.partitions.add(partition);
        produce.parts.add(part);
        produce.records += records;
    }

    void askForLogEnd(SpoolPartition partition) {
        logEnds.add(partition);
    }

    private void sendLogEnds() {
        List<SpoolPartition> asking = List.copyOf(logEnds);
        logEnds.clear();
        if (!asking.isEmpty()) {
            connection.send(
                    new ListOffsets.Call(
                            asking.stream().map(SpoolPartition::partition).toList(), ListOffsets.LATEST),
                    ResponseHandler.of(
                            reply -> asking.forEach(partition -> {
                                ListOffsets.Result result =
                                        Objects.requireNonNull(reply.results().get(partition.partition()));
                                partition.onLogEnd(result.error() == ErrorCode.NONE ? result.offset() : -1);
                            }),
                            cause -> asking.forEach(partition -> partition.onLogEnd(-1))));
        }
    }

    private boolean isVerified() {
        if (!verified && !verifying && context.timers().reached(nextVerifyNs)) {
            verifying = true;
            connection.send(new Metadata.Call(List.of(), true), ResponseHandler.of(this::verify, cause -> {
                verifying = false;
                nextVerifyNs = context.retryTime(0);
            }));
        }
        return verified;
    }

    private void verify(Metadata.Reply reply) {
        verifying = false;
        verified = sender.entrance.belongsTo(reply.clusterId());
        foreignCluster = verified ? null : sender.cluster.describeForeign(reply.clusterId());
        if (!verified) {
            nextVerifyNs = context.now() + Stalls.THRESHOLD_NS;
            sender.metadataUpdater.refresh();
        }
    }

    private void connectionFailed(KafkaException cause) {
        verified = false;
        if (cause instanceof WrongBrokerException) {
            sender.metadataUpdater.rebootstrap();
        } else {
            sender.metadataUpdater.refresh();
        }
        sender.active.members().forEach(partition -> partition.connectionFailed(this));
    }

    /** One produce request, from its first batch to its end. */
    private final class InFlightProduce implements ResponseHandler<Produce.Reply> {
        final List<SpoolPartition> partitions = new ArrayList<>();
        final List<Produce.Part> parts = new ArrayList<>();
        int bytes;
        int records;
        private long sentNs;

        void send() {
            if (!parts.isEmpty()) {
                boolean hasIds = parts.stream().noneMatch(part -> part.topicId().equals(Uuid.ZERO_UUID));
                sentNs = context.now();
                context.listener().produceSent(records);
                connection.send(
                        new Produce.Call(
                                null,
                                (short) -1,
                                context.settings().connections().requestTimeoutMs(),
                                parts),
                        hasIds ? Short.MAX_VALUE : Produce.FIRST_VERSION_WITH_TOPIC_IDS - 1,
                        this);
            }
        }

        @Override
        public void onReply(Produce.Reply reply) {
            context.listener()
                    .produceAnswered(connection.endpoint().nodeId(), context.now() - sentNs, reply.throttleMs());
            for (int i = 0; i < partitions.size(); i++) {
                partitions.get(i).onAnswer(reply.results().get(i), reply.endpoints(), connection.endpoint(), version);
            }
        }

        @Override
        public void onLost(KafkaException cause, boolean mayHaveArrived) {
            partitions.forEach(partition -> partition.onLost(cause, mayHaveArrived));
        }
    }
}
