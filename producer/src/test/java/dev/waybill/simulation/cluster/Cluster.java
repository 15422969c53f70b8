package dev.waybill.simulation.cluster;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.simulation.world.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** A model of a Kafka cluster: its brokers and topics, and every log that it has ever had. */
public final class Cluster {
    static final String ID = "simulated-cluster";

    /** The cluster as it was at some time. A broker that lags behind answers from an old one. */
    record View(List<Endpoint> brokers, Map<String, Metadata.Topic> topics) {}

    final Release release;
    final int latencyMs;

    /** Null if the seed decides everything. */
    final ScriptedBroker script;

    /** The answer to an unknown producer that does not start at sequence 0. */
    final ErrorCode answerToUnknownProducer;

    private final World world;
    private final List<Broker> brokers = new ArrayList<>();
    private final List<String> topicNames;
    private final Map<String, Topic> topics = new LinkedHashMap<>();
    private final List<Log> logs = new ArrayList<>();
    private final List<View> history = new ArrayList<>();
    private final Coordinator coordinator;
    private final Reading reading;
    private final boolean hidesSettings;
    private boolean expectsStaleResends;
    private long nextProducerId = 100;
    private int newestRecordSeen = -1;
    private int batchesUnderWay;
    private boolean refusedForGood;
    private boolean refusedForSize;

    public Cluster(World world) {
        this(world, null);
    }

    public Cluster(World world, ScriptedBroker script) {
        this.world = world;
        this.script = script;
        release = script != null ? script.release : world.random().pick(List.of(Release.values()));
        latencyMs = world.random().pick(1, 5, 40);
        hidesSettings = script == null && world.random().oneIn(3);
        answerToUnknownProducer = world.random()
                .pick(List.of(
                        ErrorCode.NONE,
                        ErrorCode.NONE,
                        ErrorCode.UNKNOWN_PRODUCER_ID,
                        ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER));
        for (int id = script != null ? 1 : world.random().pick(1, 2, 3, 3); id > 0; id--) {
            brokers.add(new Broker(id, 9000 + id));
        }
        world.trace("%d brokers of %s", brokers.size(), release);
        topicNames = script != null
                ? List.of(ScriptedBroker.TOPIC)
                : List.of("a", "b").subList(0, world.random().between(1, 2));
        topicNames.forEach(name -> create(name, false));
        coordinator = new Coordinator(world, this);
        reading = new Reading(world, this);
        publish();
    }

    public List<String> topicNames() {
        return topicNames;
    }

    /** The topic, or null while it is deleted. */
    public Topic topic(String name) {
        return topics.get(name);
    }

    public List<Log> logs() {
        return logs;
    }

    public Coordinator coordinator() {
        return coordinator;
    }

    /** Whether the producer has been given cause to stop for good. */
    public boolean hasRefusedForGood() {
        return refusedForGood;
    }

    /** Whether the producer lacks the right to read the settings of topics. */
    public boolean hidesSettings() {
        return hidesSettings;
    }

    /** Moves a producer's next sequence in a partition, if it is {@code from}, and says whether it did. */
    public boolean skipSequences(TopicPartition name, long producerId, short epoch, int from, int to) {
        Partition partition = partition(name);
        // No request is really delayed by two billion records, so none may be on its way.
        return batchesUnderWay == 0 && partition != null && partition.skipSequences(producerId, epoch, from, to);
    }

    public Reading reading() {
        return reading;
    }

    /**
     * Has brokers forget the producers whose last record is older than this, and says whether there was one. It does
     * nothing while a request is on its way, since no client can know of a copy that lands after it has been forgotten.
     */
    public boolean expireProducers(long beforeMs) {
        return brokers.stream().noneMatch(Broker::hasWritesUnderWay)
                && partitions().stream()
                                .filter(partition -> partition.expireProducers(beforeMs))
                                .count()
                        > 0;
    }

    /** Gives every topic at least so many partitions. */
    public void growTopics(int partitions) {
        topics.values().forEach(topic -> topic.addPartitions(partitions - topic.partitionCount()));
        publish();
    }

    /** Says that the producer has lost its notes, and so may resend a batch that is long gone from the brokers' memory. */
    public void expectStaleResends() {
        expectsStaleResends = true;
    }

    boolean expectsStaleResends() {
        return expectsStaleResends;
    }

    public void restartBrokers() {
        brokers.forEach(Broker::stop);
        publish();
        brokers.forEach(Broker::start);
        publish();
    }

    ApiVersions.Reply versions() {
        int level = coordinator.transactionVersion();
        return new ApiVersions.Reply(ErrorCode.NONE, release.ranges(), level == 0 ? -1 : level, level, 0);
    }

    /** Whether a batch has been too large for its topic. */
    public boolean hasRefusedForSize() {
        return refusedForSize;
    }

    void refuseForSize() {
        refusedForSize = true;
    }

    void refuseForGood() {
        refusedForGood = true;
    }

    List<Broker> brokers() {
        return brokers;
    }

    List<Partition> partitions() {
        return topics.values().stream()
                .flatMap(topic -> topic.partitions.stream())
                .toList();
    }

    /** The partition, or null if there is none of that name. */
    Partition partition(TopicPartition name) {
        Topic topic = topics.get(name.topic());
        return topic == null || name.partition() >= topic.partitionCount()
                ? null
                : topic.partitions.get(name.partition());
    }

    void create(String name, boolean recreated) {
        topics.put(name, new Topic(world, this, name, recreated));
        world.trace("topic %s", topics.get(name));
    }

    void delete(String name) {
        world.trace("topic %s is deleted", name);
        topics.remove(name).partitions.forEach(Partition::delete);
    }

    Log newLog(TopicPartition name, boolean recreated) {
        Log log = new Log(this, name, recreated);
        logs.add(log);
        return log;
    }

    long newProducerId() {
        return nextProducerId++;
    }

    void arrived(int batches) {
        batchesUnderWay -= batches;
    }

    void departed(Batch batch) {
        batchesUnderWay++;
        newestRecordSeen = Math.max(newestRecordSeen, Collections.max(batch.ids()));
    }

    /** The highest number of any record that the producer has written to a socket. */
    int newestRecordSeen() {
        return newestRecordSeen;
    }

    /** Lets the partitions react to a change, and makes it known through metadata. */
    void publish() {
        partitions().forEach(Partition::adjustToBrokers);
        Map<String, Metadata.Topic> described = new HashMap<>();
        topics.forEach((name, topic) -> described.put(name, topic.describe()));
        history.add(new View(
                brokers.stream().filter(Broker::isUp).map(Broker::endpoint).toList(), described));
    }

    /** The view of {@code changes} changes ago, or the oldest. */
    View view(int changes) {
        return history.get(Math.max(0, history.size() - 1 - changes));
    }
}
