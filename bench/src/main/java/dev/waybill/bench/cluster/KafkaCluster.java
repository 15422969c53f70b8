package dev.waybill.bench.cluster;

import static java.util.stream.Collectors.toMap;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Destination;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** Topics on real Apache Kafka that can take records for any length of time in bounded memory. */
final class KafkaCluster implements Cluster {
    private static final long MIB = 1 << 20;
    private static final Duration TOPIC_CREATION_LIMIT = Duration.ofMinutes(2);

    private final Brokers brokers;
    private final Closeable processes;
    private final Admin admin;
    private final Map<String, Integer> partitionCounts = new HashMap<>();
    private final Set<String> keptWhole = new HashSet<>();

    /** Closes {@code processes} when it is closed itself. */
    KafkaCluster(Brokers brokers, Closeable processes) {
        this.brokers = brokers;
        this.processes = processes;
        this.admin = Admin.create(Map.of("bootstrap.servers", brokers.adminServers()));
    }

    Brokers brokers() {
        return brokers;
    }

    @Override
    public List<String> clientSettings(Destination destination, ClientSpec.Kind kind) {
        String servers = "bootstrap.servers=" + brokers.servers().get(destination);
        if (destination != Destination.ONE_BROKER_TLS) {
            return List.of(servers);
        }
        return kind == ClientSpec.Kind.LIBRDKAFKA
                ? List.of(servers, "security.protocol=SSL", "ssl.ca.location=" + brokers.certificate())
                : List.of(
                        servers,
                        "security.protocol=SSL",
                        "ssl.truststore.type=PEM",
                        "ssl.truststore.location=" + brokers.certificate());
    }

    /** Usually only each partition's open segment is kept. They are not smaller, since rolling one costs the broker. */
    @Override
    public void createTopic(String topic, int partitions, boolean keepsAll)
            throws InterruptedException, ExecutionException {
        int replicas = brokers.brokerPids().size();
        Map<String, String> settings = Map.of(
                "min.insync.replicas", Integer.toString(Math.min(replicas, 2)),
                "segment.bytes", Long.toString(Math.max(2 * MIB, 768 * MIB / partitions)),
                "retention.bytes", keepsAll ? "-1" : "1");
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) replicas).configs(settings)))
                .all()
                .get();
        partitionCounts.put(topic, partitions);
        if (keepsAll) {
            keptWhole.add(topic);
        }
        awaitLeaders(topic);
    }

    /** Only a partition's leader can tell its offsets. */
    private void awaitLeaders(String topic) throws InterruptedException, ExecutionException {
        for (long startNs = System.nanoTime(); ; Thread.sleep(50)) {
            try {
                records(topic);
                return;
            } catch (ExecutionException failed) {
                if (!(failed.getCause() instanceof RetriableException)
                        || System.nanoTime() - startNs > TOPIC_CREATION_LIMIT.toNanos()) {
                    throw failed;
                }
            }
        }
    }

    @Override
    public long records(String topic) throws InterruptedException, ExecutionException {
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, partitionCounts.getOrDefault(topic, 0))
                .boxed()
                .collect(toMap(partition -> new TopicPartition(topic, partition), partition -> OffsetSpec.latest()));
        return admin.listOffsets(ends).all().get().values().stream()
                .mapToLong(ListOffsetsResultInfo::offset)
                .sum();
    }

    @Override
    public void deleteTopic(String topic) throws InterruptedException, ExecutionException {
        admin.deleteTopics(List.of(topic)).all().get();
    }

    @Override
    public Map<String, Long> counters(String topic) throws InterruptedException, ExecutionException {
        Map<String, Long> counters = new HashMap<>();
        counters.put("broker_cpu_ns", cpuNs(brokers.brokerPids()));
        counters.put("relay_cpu_ns", cpuNs(brokers.relayPids()));
        if (keptWhole.contains(topic)) {
            counters.put("stored_bytes", storedBytes(topic));
        }
        return counters;
    }

    /** On the first broker, which has a replica of every partition. */
    private long storedBytes(String topic) throws InterruptedException, ExecutionException {
        return admin.describeLogDirs(List.of(1)).allDescriptions().get().values().stream()
                .flatMap(folders -> folders.values().stream())
                .flatMap(folder -> folder.replicaInfos().entrySet().stream())
                .filter(replica -> replica.getKey().topic().equals(topic))
                .mapToLong(replica -> replica.getValue().size())
                .sum();
    }

    private static long cpuNs(List<Long> pids) {
        return pids.stream()
                .flatMap(pid -> ProcessHandle.of(pid).stream())
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .mapToLong(Duration::toNanos)
                .sum();
    }

    @Override
    public void close() throws IOException {
        try (processes) {
            admin.close(Duration.ZERO);
        }
    }
}
