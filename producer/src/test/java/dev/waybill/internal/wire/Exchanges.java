package dev.waybill.internal.wire;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.wire.batch.ProducerId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddOffsetsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnPartitionResult;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnTopicResult;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.ApiVersionsResponseData.FinalizedFeatureKey;
import org.apache.kafka.common.message.ApiVersionsResponseData.SupportedFeatureKey;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsSynonym;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.BatchIndexAndErrorMessage;
import org.apache.kafka.common.message.ProduceResponseData.LeaderIdAndEpoch;
import org.apache.kafka.common.message.ProduceResponseData.NodeEndpoint;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData.TxnOffsetCommitResponsePartition;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData.TxnOffsetCommitResponseTopic;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.types.RawTaggedField;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Makes random exchanges of one version. */
final class Exchanges {
    private final RandomValues any;
    private final short version;
    private final int throttleMs;
    private final String transactionalId;
    private final long producerId;
    private final short epoch;

    private Exchanges(RandomValues any, short version) {
        this.any = any;
        this.version = version;
        this.throttleMs = any.count();
        this.transactionalId = any.text();
        this.producerId = any.offset();
        this.epoch = (short) any.below(Short.MAX_VALUE + 1);
    }

    /** One exchange for every version of every API that Waybill speaks. */
    static List<Exchange<?>> ofEveryVersion(long seed) {
        RandomValues any = new RandomValues(seed);
        List<Exchange<?>> all = new ArrayList<>();
        for (Api api : Api.values()) {
            for (short version = api.minVersion(); version <= api.maxVersion(); version++) {
                all.add(new Exchanges(any, version).of(api));
            }
        }
        return all;
    }

    private Exchange<?> of(Api api) {
        Exchange<?> exchange = switch (api) {
            case API_VERSIONS -> apiVersions();
            case METADATA -> metadata();
            case FETCH -> fetch();
            case LIST_OFFSETS -> listOffsets();
            case PRODUCE -> produce();
            case INIT_PRODUCER_ID -> initProducerId();
            case FIND_COORDINATOR -> findCoordinator();
            case ADD_PARTITIONS_TO_TXN -> addPartitions();
            case ADD_OFFSETS_TO_TXN -> addOffsets();
            case TXN_OFFSET_COMMIT -> offsetCommit();
            case END_TXN -> endTxn();
            case SASL_HANDSHAKE -> saslHandshake();
            case SASL_AUTHENTICATE -> saslAuthenticate();
            case DESCRIBE_CONFIGS -> describeConfigs();
            case GET_TELEMETRY_SUBSCRIPTIONS -> TelemetryExchanges.subscriptions(any, version);
            case PUSH_TELEMETRY -> TelemetryExchanges.push(any, version);
        };
        if (api.isFlexible(version) && any.flag()) {
            // A later release of Kafka may add tagged fields to any version.
            exchange.kafkaReply().unknownTaggedFields().add(new RawTaggedField(300, any.bytes()));
        }
        return exchange;
    }

    private <R> Exchange<R> exchange(Request<R> call, ApiMessage kafkaCall, R reply, ApiMessage kafkaReply) {
        return new Exchange<>(version, call, kafkaCall, reply, kafkaReply);
    }

    private Exchange<?> apiVersions() {
        var call = new ApiVersions.Call(any.text(), any.text(), any.textOrNull(), any.count());
        var kafkaCall = new ApiVersionsRequestData();
        if (version >= 3) {
            kafkaCall.setClientSoftwareName(call.softwareName()).setClientSoftwareVersion(call.softwareVersion());
        }
        if (version >= 5 && call.clusterId() != null) {
            kafkaCall.setClusterId(call.clusterId()).setNodeId(call.nodeId());
        }
        var kafkaReply = new ApiVersionsResponseData().setThrottleTimeMs(version >= 1 ? throttleMs : 0);
        kafkaReply.apiKeys().add(new ApiVersion().setApiKey((short) 999));
        Map<Api, ApiVersions.Range> ranges = new EnumMap<>(Api.class);
        for (Api api : any.list(() -> any.oneOf(Api.values()))) {
            short min = (short) any.below(9);
            short max = (short) (min + any.below(9));
            if (ranges.putIfAbsent(api, new ApiVersions.Range(min, max)) == null) {
                kafkaReply
                        .apiKeys()
                        .add(new ApiVersion()
                                .setApiKey(api.key())
                                .setMinVersion(min)
                                .setMaxVersion(max));
            }
        }
        short level = version >= 3 ? (short) any.below(3) : 0;
        if (level > 0) {
            kafkaReply.setFinalizedFeaturesEpoch(any.offset());
            kafkaReply
                    .supportedFeatures()
                    .add(new SupportedFeatureKey()
                            .setName("transaction.version")
                            .setMaxVersion((short) 7));
            kafkaReply
                    .finalizedFeatures()
                    .add(new FinalizedFeatureKey()
                            .setName("transaction.version")
                            .setMaxVersionLevel(level));
            kafkaReply
                    .finalizedFeatures()
                    .add(new FinalizedFeatureKey().setName("metadata.version").setMaxVersionLevel((short) 27));
        }
        var reply = new ApiVersions.Reply(
                ErrorCode.NONE, ranges, kafkaReply.finalizedFeaturesEpoch(), level, kafkaReply.throttleTimeMs());
        return exchange(call, kafkaCall, reply, kafkaReply);
    }

    private Exchange<?> metadata() {
        var call = new Metadata.Call(any.names(), version < 4 || any.flag());
        var kafkaCall = new MetadataRequestData()
                .setAllowAutoTopicCreation(call.createTopics())
                .setTopics(call.topics().stream()
                        .map(name -> new MetadataRequestTopic().setName(name))
                        .toList());
        var reply = new Metadata.Reply(
                any.list(any::endpoint),
                version >= 2 ? any.textOrNull() : null,
                version >= 13 ? any.error() : ErrorCode.NONE,
                call.topics().stream().map(this::describe).toList(),
                version >= 3 ? throttleMs : 0);
        var kafkaReply = new MetadataResponseData()
                .setThrottleTimeMs(throttleMs)
                .setClusterId(reply.clusterId())
                .setErrorCode(reply.error().code());
        for (Endpoint broker : reply.brokers()) {
            kafkaReply
                    .brokers()
                    .add(new MetadataResponseBroker()
                            .setNodeId(broker.nodeId())
                            .setHost(broker.host())
                            .setPort(broker.port())
                            .setRack(broker.rack()));
        }
        reply.topics().forEach(topic -> kafkaReply.topics().add(toKafka(topic)));
        return exchange(call, kafkaCall, reply, kafkaReply);
    }

    private Metadata.Topic describe(String topic) {
        List<Metadata.Partition> partitions = IntStream.range(0, any.below(5))
                .mapToObj(index -> new Metadata.Partition(
                        index,
                        any.error(),
                        any.below(4) - 1,
                        version >= 10 ? any.count() : -1,
                        any.list(any::count),
                        any.list(any::count),
                        version >= 5 ? any.list(any::count) : List.of()))
                .toList();
        return new Metadata.Topic(topic, version >= 10 ? any.uuid() : Uuid.ZERO_UUID, any.error(), partitions);
    }

    private MetadataResponseTopic toKafka(Metadata.Topic topic) {
        var described = new MetadataResponseTopic()
                .setName(topic.name())
                .setTopicId(topic.id())
                .setErrorCode(topic.error().code());
        for (Metadata.Partition partition : any.shuffled(topic.partitions())) {
            described
                    .partitions()
                    .add(new MetadataResponsePartition()
                            .setPartitionIndex(partition.index())
                            .setErrorCode(partition.error().code())
                            .setLeaderId(partition.leader())
                            .setLeaderEpoch(version >= 10 ? partition.leaderEpoch() : any.count())
                            .setReplicaNodes(partition.replicas())
                            .setIsrNodes(partition.isr())
                            .setOfflineReplicas(partition.offline()));
        }
        return described;
    }

    private Exchange<?> produce() {
        Map<String, Uuid> ids = new HashMap<>();
        List<Produce.Part> parts = any.partitions().stream()
                .map(partition -> new Produce.Part(
                        partition, ids.computeIfAbsent(partition.topic(), unused -> any.uuid()), any.range()))
                .toList();
        var call = new Produce.Call(any.textOrNull(), (short) (any.below(3) - 1), any.count(), parts);
        var reply = new Produce.Reply(
                parts.stream().map(this::resultOf).toList(),
                version >= 10 ? any.list(any::endpoint) : List.of(),
                throttleMs);
        var kafkaCall = new ProduceRequestData()
                .setTransactionalId(call.transactionalId())
                .setAcks(call.acks())
                .setTimeoutMs(call.timeoutMs());
        var kafkaReply = new ProduceResponseData().setThrottleTimeMs(throttleMs);
        byTopic(parts, Produce.Part::partition).forEach((topic, ofTopic) -> {
            var data = version >= 13
                    ? new TopicProduceData().setTopicId(ids.get(topic))
                    : new TopicProduceData().setName(topic);
            ofTopic.forEach(part -> data.partitionData()
                    .add(new PartitionProduceData()
                            .setIndex(part.partition().partition())
                            .setRecords(
                                    MemoryRecords.readableRecords(part.batch().slice()))));
            kafkaCall.topicData().add(data);
        });
        byTopic(any.shuffled(reply.results()), Produce.Result::partition)
                .forEach((topic, results) -> kafkaReply
                        .responses()
                        .add(new TopicProduceResponse()
                                .setName(topic)
                                .setTopicId(ids.get(topic))
                                .setPartitionResponses(
                                        results.stream().map(Exchanges::toKafka).toList())));
        for (Endpoint broker : reply.endpoints()) {
            kafkaReply
                    .nodeEndpoints()
                    .add(new NodeEndpoint()
                            .setNodeId(broker.nodeId())
                            .setHost(broker.host())
                            .setPort(broker.port())
                            .setRack(broker.rack()));
        }
        return exchange(call, kafkaCall, reply, kafkaReply);
    }

    private Produce.Result resultOf(Produce.Part part) {
        boolean hint = version >= 10 && any.flag();
        return new Produce.Result(
                part.partition(),
                any.error(),
                any.offset(),
                any.offset(),
                version >= 5 ? any.offset() : -1,
                version >= 8 ? any.list(() -> new Produce.RecordError(any.count(), any.textOrNull())) : List.of(),
                version >= 8 ? any.textOrNull() : null,
                hint ? any.count() : -1,
                hint ? any.count() : -1);
    }

    private static PartitionProduceResponse toKafka(Produce.Result result) {
        return new PartitionProduceResponse()
                .setIndex(result.partition().partition())
                .setErrorCode(result.error().code())
                .setBaseOffset(result.baseOffset())
                .setLogAppendTimeMs(result.logAppendTimeMs())
                .setLogStartOffset(result.logStartOffset())
                .setRecordErrors(result.recordErrors().stream()
                        .map(error -> new BatchIndexAndErrorMessage()
                                .setBatchIndex(error.index())
                                .setBatchIndexErrorMessage(error.message()))
                        .toList())
                .setErrorMessage(result.message())
                .setCurrentLeader(
                        new LeaderIdAndEpoch().setLeaderId(result.leaderId()).setLeaderEpoch(result.leaderEpoch()));
    }

    private Exchange<?> initProducerId() {
        var call = new InitProducerId.Call(any.textOrNull(), any.count(), any.offset() - 1, (short) any.count());
        var reply = new InitProducerId.Reply(any.error(), producerId, epoch, throttleMs);
        return exchange(
                call,
                new InitProducerIdRequestData()
                        .setTransactionalId(call.transactionalId())
                        .setTransactionTimeoutMs(call.transactionTimeoutMs())
                        .setProducerId(version >= 3 ? call.producerId() : -1)
                        .setProducerEpoch(version >= 3 ? call.epoch() : -1),
                reply,
                new InitProducerIdResponseData()
                        .setErrorCode(reply.error().code())
                        .setProducerId(producerId)
                        .setProducerEpoch(epoch)
                        .setThrottleTimeMs(throttleMs));
    }

    private Exchange<?> findCoordinator() {
        boolean group = any.flag();
        var call = new FindCoordinator.Call(
                group ? FindCoordinator.KeyType.GROUP : FindCoordinator.KeyType.TRANSACTION, any.text());
        ErrorCode error = any.error();
        boolean found = error == ErrorCode.NONE;
        Endpoint node = found ? new Endpoint(any.count(), any.text(), 9092, null) : new Endpoint(-1, "", -1, null);
        var reply = new FindCoordinator.Reply(error, any.textOrNull(), found ? node : null, throttleMs);
        var kafkaCall = new FindCoordinatorRequestData().setKeyType((byte) (group ? 0 : 1));
        var kafkaReply = new FindCoordinatorResponseData().setThrottleTimeMs(throttleMs);
        if (version <= 3) {
            kafkaCall.setKey(call.key());
            kafkaReply
                    .setErrorCode(error.code())
                    .setErrorMessage(reply.message())
                    .setNodeId(node.nodeId())
                    .setHost(node.host())
                    .setPort(node.port());
        } else {
            kafkaCall.setCoordinatorKeys(List.of(call.key()));
            kafkaReply
                    .coordinators()
                    .add(new FindCoordinatorResponseData.Coordinator()
                            .setKey(call.key())
                            .setErrorCode(error.code())
                            .setErrorMessage(reply.message())
                            .setNodeId(node.nodeId())
                            .setHost(node.host())
                            .setPort(node.port()));
        }
        return exchange(call, kafkaCall, reply, kafkaReply);
    }

    private Exchange<?> addPartitions() {
        var call = new AddPartitionsToTxn.Call(transactionalId, producerId, epoch, any.partitions());
        var reply = new AddPartitionsToTxn.Reply(errorsFor(call.partitions()), throttleMs);
        var kafkaCall = new AddPartitionsToTxnRequestData()
                .setV3AndBelowTransactionalId(transactionalId)
                .setV3AndBelowProducerId(producerId)
                .setV3AndBelowProducerEpoch(epoch);
        var kafkaReply = new AddPartitionsToTxnResponseData().setThrottleTimeMs(throttleMs);
        byTopic(call.partitions(), Function.identity()).forEach((topic, partitions) -> {
            var asked = new AddPartitionsToTxnTopic().setName(topic);
            var answered = new AddPartitionsToTxnTopicResult().setName(topic);
            for (TopicPartition partition : partitions) {
                asked.partitions().add(partition.partition());
                answered.resultsByPartition()
                        .add(new AddPartitionsToTxnPartitionResult()
                                .setPartitionIndex(partition.partition())
                                .setPartitionErrorCode(
                                        reply.errors().get(partition).code()));
            }
            kafkaCall.v3AndBelowTopics().add(asked);
            kafkaReply.resultsByTopicV3AndBelow().add(answered);
        });
        return exchange(call, kafkaCall, reply, kafkaReply);
    }

    private Exchange<?> addOffsets() {
        var call = new AddOffsetsToTxn.Call(transactionalId, producerId, epoch, any.text());
        var reply = new AddOffsetsToTxn.Reply(any.error(), throttleMs);
        return exchange(
                call,
                new AddOffsetsToTxnRequestData()
                        .setTransactionalId(transactionalId)
                        .setProducerId(producerId)
                        .setProducerEpoch(epoch)
                        .setGroupId(call.groupId()),
                reply,
                new AddOffsetsToTxnResponseData()
                        .setErrorCode(reply.error().code())
                        .setThrottleTimeMs(throttleMs));
    }

    private Exchange<?> offsetCommit() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new LinkedHashMap<>();
        for (TopicPartition partition : any.partitions()) {
            offsets.put(
                    partition,
                    new OffsetAndMetadata(
                            any.offset(), any.flag() ? Optional.of(any.count()) : Optional.empty(), any.text()));
        }
        var call = version >= 3
                ? new TxnOffsetCommit.Call(
                        transactionalId,
                        producerId,
                        epoch,
                        any.text(),
                        any.count(),
                        any.text(),
                        any.textOrNull(),
                        offsets)
                : new TxnOffsetCommit.Call(transactionalId, producerId, epoch, any.text(), -1, "", null, offsets);
        var reply = new TxnOffsetCommit.Reply(errorsFor(offsets.keySet()), throttleMs);
        var kafkaCall = new TxnOffsetCommitRequestData()
                .setTransactionalId(transactionalId)
                .setProducerId(producerId)
                .setProducerEpoch(epoch)
                .setGroupId(call.groupId())
                .setGenerationIdOrMemberEpoch(call.generationId())
                .setMemberId(call.memberId())
                .setGroupInstanceId(call.groupInstanceId());
        var kafkaReply = new TxnOffsetCommitResponseData().setThrottleTimeMs(throttleMs);
        byTopic(offsets.keySet(), Function.identity()).forEach((topic, partitions) -> {
            var asked = new TxnOffsetCommitRequestTopic().setName(topic);
            var answered = new TxnOffsetCommitResponseTopic().setName(topic);
            for (TopicPartition partition : partitions) {
                OffsetAndMetadata offset = offsets.get(partition);
                asked.partitions()
                        .add(new TxnOffsetCommitRequestPartition()
                                .setPartitionIndex(partition.partition())
                                .setCommittedOffset(offset.offset())
                                .setCommittedLeaderEpoch(
                                        version >= 2 ? offset.leaderEpoch().orElse(-1) : -1)
                                .setCommittedMetadata(offset.metadata()));
                answered.partitions()
                        .add(new TxnOffsetCommitResponsePartition()
                                .setPartitionIndex(partition.partition())
                                .setErrorCode(reply.errors().get(partition).code()));
            }
            kafkaCall.topics().add(asked);
            kafkaReply.topics().add(answered);
        });
        return exchange(call, kafkaCall, reply, kafkaReply);
    }

    private Exchange<?> endTxn() {
        var call = new EndTxn.Call(transactionalId, producerId, epoch, any.flag());
        var reply = new EndTxn.Reply(
                any.error(), version >= 5 ? any.offset() : -1, version >= 5 ? (short) any.below(100) : -1, throttleMs);
        return exchange(
                call,
                new EndTxnRequestData()
                        .setTransactionalId(transactionalId)
                        .setProducerId(producerId)
                        .setProducerEpoch(epoch)
                        .setCommitted(call.commit()),
                reply,
                new EndTxnResponseData()
                        .setErrorCode(reply.error().code())
                        .setProducerId(reply.producerId())
                        .setProducerEpoch(reply.epoch())
                        .setThrottleTimeMs(throttleMs));
    }

    private Exchange<?> saslHandshake() {
        var call = new SaslHandshake.Call(any.text());
        var reply = new SaslHandshake.Reply(any.error(), any.names());
        return exchange(
                call,
                new SaslHandshakeRequestData().setMechanism(call.mechanism()),
                reply,
                new SaslHandshakeResponseData()
                        .setErrorCode(reply.error().code())
                        .setMechanisms(reply.mechanisms()));
    }

    private Exchange<?> saslAuthenticate() {
        var call = new SaslAuthenticate.Call(any.bytes());
        var reply =
                new SaslAuthenticate.Reply(any.error(), any.textOrNull(), any.bytes(), version >= 1 ? any.offset() : 0);
        return exchange(
                call,
                new SaslAuthenticateRequestData().setAuthBytes(call.bytes()),
                reply,
                new SaslAuthenticateResponseData()
                        .setErrorCode(reply.error().code())
                        .setErrorMessage(reply.message())
                        .setAuthBytes(reply.bytes())
                        .setSessionLifetimeMs(reply.sessionLifetimeMs()));
    }

    private Exchange<?> fetch() {
        var call = new Fetch.Call(new TopicPartition(any.text(), any.count()), any.offset(), any.count());
        var asked = new FetchRequestData.FetchPartition()
                .setPartition(call.partition().partition())
                .setFetchOffset(call.offset())
                .setPartitionMaxBytes(call.maxBytes());
        var kafkaCall = new FetchRequestData().setMaxBytes(call.maxBytes());
        kafkaCall
                .topics()
                .add(new FetchRequestData.FetchTopic()
                        .setTopic(call.partition().topic())
                        .setPartitions(List.of(asked)));

        ByteBuffer log = ByteBuffer.allocate(1 << 16);
        List<Fetch.BatchHeader> headers = any.list(() -> {
            long offset = any.count();
            int sequence = any.below(1 << 20);
            SimpleRecord record = new SimpleRecord(new byte[any.below(50)]);
            log.put(MemoryRecords.withIdempotentRecords(
                            offset, Compression.NONE, producerId, epoch, sequence, 0, record, record)
                    .buffer());
            return new Fetch.BatchHeader(offset, offset + 2, new ProducerId(producerId, epoch), sequence);
        });
        ByteBuffer cutOff = MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(new byte[9]))
                .buffer();
        log.put(cutOff.limit(any.below(cutOff.limit()))).flip();
        var reply = new Fetch.Reply(any.error(), any.offset(), headers, throttleMs);
        var answered = new FetchResponseData.PartitionData()
                .setPartitionIndex(call.partition().partition())
                .setErrorCode(reply.error().code())
                .setHighWatermark(reply.highWatermark())
                .setAbortedTransactions(any.flag() ? null : any.list(FetchResponseData.AbortedTransaction::new))
                .setRecords(MemoryRecords.readableRecords(log));
        var kafkaReply = new FetchResponseData().setThrottleTimeMs(throttleMs);
        kafkaReply
                .responses()
                .add(new FetchResponseData.FetchableTopicResponse()
                        .setTopic(call.partition().topic())
                        .setPartitions(List.of(answered)));
        return exchange(call, kafkaCall, reply, kafkaReply);
    }

    private Exchange<?> listOffsets() {
        var call = new ListOffsets.Call(any.partitions(), any.flag() ? ListOffsets.LATEST : ListOffsets.EARLIEST);
        var kafkaCall = new ListOffsetsRequestData().setReplicaId(-1);
        var kafkaReply = new ListOffsetsResponseData().setThrottleTimeMs(throttleMs);
        Map<TopicPartition, ListOffsets.Result> results = new HashMap<>();
        for (List<TopicPartition> ofTopic : ByTopic.group(call.partitions(), TopicPartition::topic)) {
            var asked = new ListOffsetsRequestData.ListOffsetsTopic()
                    .setName(ofTopic.get(0).topic());
            var answered = new ListOffsetsResponseData.ListOffsetsTopicResponse().setName(asked.name());
            for (TopicPartition partition : ofTopic) {
                var result = new ListOffsets.Result(any.error(), any.offset());
                results.put(partition, result);
                asked.partitions()
                        .add(new ListOffsetsRequestData.ListOffsetsPartition()
                                .setPartitionIndex(partition.partition())
                                .setTimestamp(call.which()));
                answered.partitions()
                        .add(new ListOffsetsResponseData.ListOffsetsPartitionResponse()
                                .setPartitionIndex(partition.partition())
                                .setErrorCode(result.error().code())
                                .setOffset(result.offset()));
            }
            kafkaCall.topics().add(asked);
            kafkaReply.topics().add(answered);
        }
        return exchange(call, kafkaCall, new ListOffsets.Reply(results, version >= 2 ? throttleMs : 0), kafkaReply);
    }

    private Exchange<?> describeConfigs() {
        var call = new DescribeConfigs.Call(any.names(), any.names());
        var kafkaCall = new DescribeConfigsRequestData();
        var kafkaReply = new DescribeConfigsResponseData().setThrottleTimeMs(throttleMs);
        List<DescribeConfigs.Topic> topics = new ArrayList<>();
        for (String name : call.topics()) {
            var topic = new DescribeConfigs.Topic(name, any.error(), new HashMap<>());
            var answered = new DescribeConfigsResult()
                    .setResourceName(name)
                    .setErrorCode(topic.error().code())
                    .setErrorMessage(any.textOrNull());
            for (String key : call.keys()) {
                String value = topic.values().computeIfAbsent(key, unused -> any.textOrNull());
                answered.configs()
                        .add(new DescribeConfigsResourceResult()
                                .setName(key)
                                .setValue(value)
                                .setDocumentation(any.textOrNull())
                                .setSynonyms(any.list(() -> new DescribeConfigsSynonym()
                                        .setName(any.text())
                                        .setValue(any.textOrNull()))));
            }
            kafkaCall
                    .resources()
                    .add(new DescribeConfigsResource()
                            .setResourceType((byte) 2)
                            .setResourceName(name)
                            .setConfigurationKeys(call.keys()));
            kafkaReply.results().add(answered);
            topics.add(topic);
        }
        return exchange(call, kafkaCall, new DescribeConfigs.Reply(topics, throttleMs), kafkaReply);
    }

    private Map<TopicPartition, ErrorCode> errorsFor(Collection<TopicPartition> partitions) {
        return partitions.stream().collect(Collectors.toMap(Function.identity(), unused -> any.error()));
    }

    private static <T> Map<String, List<T>> byTopic(Collection<T> items, Function<T, TopicPartition> partition) {
        return items.stream()
                .collect(Collectors.groupingBy(
                        item -> partition.apply(item).topic(), LinkedHashMap::new, Collectors.toList()));
    }
}
