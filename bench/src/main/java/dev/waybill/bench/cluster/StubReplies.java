package dev.waybill.bench.cluster;

import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.requests.ApiVersionsResponse;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;

/** What the {@link StubBroker} answers, as the only broker of a cluster with one topic. */
final class StubReplies {
    private static final List<ApiKeys> SPOKEN = List.of(
            ApiKeys.API_VERSIONS,
            ApiKeys.METADATA,
            ApiKeys.DESCRIBE_CONFIGS,
            ApiKeys.INIT_PRODUCER_ID,
            ApiKeys.PRODUCE);

    private final Node node;
    private MetadataResponseTopic topic = new MetadataResponseTopic();
    private long[] endOffsets = {};
    private long nextProducerId;

    StubReplies(Node node) {
        this.node = node;
    }

    synchronized void holdOnly(String name, int partitions) {
        endOffsets = new long[partitions];
        topic = new MetadataResponseTopic().setName(name).setTopicId(Uuid.randomUuid());
        for (int partition = 0; partition < partitions; partition++) {
            topic.partitions()
                    .add(new MetadataResponsePartition()
                            .setPartitionIndex(partition)
                            .setLeaderId(node.id())
                            .setLeaderEpoch(0)
                            .setReplicaNodes(List.of(node.id()))
                            .setIsrNodes(List.of(node.id())));
        }
    }

    synchronized long records() {
        return Arrays.stream(endOffsets).sum();
    }

    synchronized ApiMessage to(ApiMessage request) {
        ApiKeys api = ApiKeys.forId(request.apiKey());
        return switch (api) {
            case API_VERSIONS -> versions();
            case METADATA -> metadata();
            case DESCRIBE_CONFIGS -> defaultConfigs();
            case INIT_PRODUCER_ID -> new InitProducerIdResponseData().setProducerId(nextProducerId++);
            case PRODUCE -> acknowledge((ProduceRequestData) request);
            default -> throw new IllegalArgumentException("The stub broker does not answer " + api);
        };
    }

    private static ApiMessage versions() {
        ApiVersionsResponseData reply = new ApiVersionsResponseData();
        SPOKEN.forEach(api -> reply.apiKeys().add(ApiVersionsResponse.toApiVersion(api)));
        return reply;
    }

    private ApiMessage metadata() {
        MetadataResponseData reply = new MetadataResponseData().setClusterId("stub");
        reply.brokers()
                .add(new MetadataResponseBroker()
                        .setNodeId(node.id())
                        .setHost(node.host())
                        .setPort(node.port()));
        reply.topics().add(topic.duplicate());
        return reply;
    }

    private ApiMessage defaultConfigs() {
        return new DescribeConfigsResponseData()
                .setResults(List.of(new DescribeConfigsResult()
                        .setResourceType(ConfigResource.Type.TOPIC.id())
                        .setResourceName(topic.name())
                        .setConfigs(
                                List.of(config("max.message.bytes", "1048588"), config("min.insync.replicas", "1")))));
    }

    private static DescribeConfigsResourceResult config(String name, String value) {
        return new DescribeConfigsResourceResult()
                .setName(name)
                .setValue(value)
                .setConfigSource(ConfigSource.DEFAULT_CONFIG.id());
    }

    private ApiMessage acknowledge(ProduceRequestData request) {
        ProduceResponseData reply = new ProduceResponseData();
        for (TopicProduceData sent : request.topicData()) {
            reply.responses()
                    .add(new TopicProduceResponse()
                            .setName(sent.name())
                            .setTopicId(sent.topicId())
                            .setPartitionResponses(sent.partitionData().stream()
                                    .map(this::count)
                                    .toList()));
        }
        return reply;
    }

    private PartitionProduceResponse count(PartitionProduceData sent) {
        long baseOffset = endOffsets[sent.index()];
        for (RecordBatch batch : ((MemoryRecords) sent.records()).batches()) {
            endOffsets[sent.index()] += batch.countOrNull();
        }
        return new PartitionProduceResponse().setIndex(sent.index()).setBaseOffset(baseOffset);
    }
}
