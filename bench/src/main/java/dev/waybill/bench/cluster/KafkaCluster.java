package dev.waybill.bench.cluster;

import static java.util.stream.Collectors.toMap;

import dev.waybill.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** Real Apache Kafka, set up to run at full speed for any length of time in bounded memory. */
final class KafkaCluster implements Cluster {
    private static final Path MEMORY = Path.of("/dev/shm");
    private static final String TLS = "tls";
    private static final long MIB = 1 << 20;

    private final Sandbox sandbox;
    private final Map<String, Integer> partitionCounts = new HashMap<>();

    KafkaCluster(int brokers, Certificate certificate) {
        Sandbox.Builder builder = Sandbox.builder()
                .brokers(brokers)
                // Large regions keep requests of a few megabytes out of the collector's slow path.
                .jvmOptions("-XX:+UseG1GC", "-Xms1g", "-Xmx1g", "-XX:G1HeapRegionSize=16m")
                .listener(TLS, SecurityProtocol.SSL)
                .settings(certificate.brokerSettings())
                .setting("log.retention.check.interval.ms", "500")
                .setting("log.initial.task.delay.ms", "0")
                .setting("log.segment.delete.delay.ms", "0")
                // Kafka's defaults. The sandbox's shorter ones would take a busy broker for a dead one.
                .setting("broker.heartbeat.interval.ms", "2000")
                .setting("broker.session.timeout.ms", "9000")
                .setting("replica.lag.time.max.ms", "30000");
        if (Files.isDirectory(MEMORY)) {
            builder.dataDirectory(MEMORY);
        } else {
            System.err.println("There is no " + MEMORY + ", so the brokers write to disk, which may limit them.");
        }
        sandbox = builder.start();
    }

    @Override
    public String bootstrapServers() {
        return sandbox.bootstrapServers();
    }

    String tlsBootstrapServers() {
        return sandbox.bootstrapServers(TLS);
    }

    /** Only each partition's open segment is kept. Segments are not smaller, because rolling one costs the broker. */
    @Override
    public void createTopic(String topic, int partitions) {
        int replicas = sandbox.brokers().size();
        long segmentBytes = Math.max(2 * MIB, 768 * MIB / partitions);
        sandbox.createTopic(
                topic,
                partitions,
                replicas,
                Map.of(
                        "min.insync.replicas", Integer.toString(Math.min(replicas, 2)),
                        "segment.bytes", Long.toString(segmentBytes),
                        "retention.bytes", "1"));
        partitionCounts.put(topic, partitions);
    }

    @Override
    public long records(String topic) throws InterruptedException, ExecutionException {
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, partitionCounts.getOrDefault(topic, 0))
                .boxed()
                .collect(toMap(partition -> new TopicPartition(topic, partition), partition -> OffsetSpec.latest()));
        return sandbox.admin().listOffsets(ends).all().get().values().stream()
                .mapToLong(ListOffsetsResultInfo::offset)
                .sum();
    }

    @Override
    public void deleteTopic(String topic) throws InterruptedException, ExecutionException {
        sandbox.admin().deleteTopics(List.of(topic)).all().get();
    }

    @Override
    public Optional<Duration> cpu() {
        return sandbox.brokers().stream()
                .flatMap(broker -> ProcessHandle.of(sandbox.pid(broker)).stream())
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration::plus);
    }

    @Override
    public void close() {
        sandbox.close();
    }
}
