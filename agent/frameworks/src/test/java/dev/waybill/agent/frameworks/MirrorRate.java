package dev.waybill.agent.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.agent.support.ChildJvm;
import dev.waybill.sandbox.Sandbox;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Measures how fast a Connect worker with MirrorMaker 2's source connector copies a topic, and for how much CPU, without
 * the agent and with it. The first third of each copy is its warm-up. A copy counts only if it reads back whole.
 */
public final class MirrorRate {
    private static final String TOPIC = "source";
    private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";
    private static final int PARTITIONS = 6;
    private static final int RECORD_BYTES = 100;

    private final Sandbox kafka;
    private final Path folder;
    private final int records;

    private record Reading(long copied, long atNs, Duration cpu) {}

    private MirrorRate(Sandbox kafka, Path folder, int records) {
        this.kafka = kafka;
        this.folder = folder;
        this.records = records;
    }

    /** Takes the number of records and of rounds, and prints a Markdown table. */
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory(Path.of("target"), "rate").toAbsolutePath();
        // The sandbox's own options keep a broker on the quick compiler, and it would then set the rate.
        try (Sandbox kafka = Sandbox.builder().jvmOptions("-Xmx1g").start()) {
            var rate = new MirrorRate(kafka, folder, Integer.parseInt(args[0]));
            rate.fillSource();
            System.out.println("| Round | Producer | Records per second | The worker's CPU per record |");
            System.out.println("|---|---|---|---|");
            for (int round = 1; round <= Integer.parseInt(args[1]); round++) {
                // The broker is warmer for whichever comes second, so they take turns.
                rate.copy(round, round % 2 == 1);
                rate.copy(round, round % 2 == 0);
            }
        }
    }

    private void fillSource() {
        kafka.createTopic(TOPIC, PARTITIONS, 1);
        var random = new Random(1);
        Map<String, Object> settings = Map.of("bootstrap.servers", kafka.bootstrapServers());
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int number = 0; number < records; number++) {
                byte[] value = new byte[RECORD_BYTES];
                random.nextBytes(value);
                ByteBuffer.wrap(value).putInt(number);
                producer.send(new ProducerRecord<>(TOPIC, number % PARTITIONS, null, value));
            }
        }
    }

    private void copy(int round, boolean withAgent) throws Exception {
        String alias = (withAgent ? "waybill" : "stock") + round;
        String copy = alias + "." + TOPIC;
        kafka.createTopic(copy, PARTITIONS, 1);
        Reading from;
        Reading to;
        try (ChildJvm worker = startWorker(alias, withAgent)) {
            from = awaitCopied(worker, copy, records / 3);
            to = awaitCopied(worker, copy, records);
            assertThat(worker.agentLog())
                    .filteredOn(line -> line.startsWith("INFO Took over producer 'connector-producer-"))
                    .hasSize(withAgent ? 1 : 0);
        }
        checkReadsBack(copy);
        double counted = (double) to.copied() - from.copied();
        assertThat(counted).as("records between the two readings: ask for more").isPositive();
        System.out.printf(
                Locale.ROOT,
                "| %d | %s | %,.0f | %.2f us |%n",
                round,
                withAgent ? "With the agent" : "KafkaProducer",
                counted * 1e9 / (to.atNs() - from.atNs()),
                to.cpu().minus(from.cpu()).toNanos() / 1e3 / counted);
    }

    /** The worker has the heap and collector that Kafka's scripts give it, and its producer has Connect's defaults. */
    private ChildJvm startWorker(String alias, boolean withAgent) throws Exception {
        var connect = new Connect(Files.createDirectory(folder.resolve(alias)));
        String servers = kafka.bootstrapServers();
        Path worker = connect.workerFile(
                servers,
                Connect.freePort(),
                Map.of("key.converter", BYTES, "value.converter", BYTES, "offset.flush.interval.ms", "60000"));
        Path connector = connect.file(
                "mirror",
                Map.of(
                        "name", alias,
                        "connector.class", "org.apache.kafka.connect.mirror.MirrorSourceConnector",
                        "source.cluster.alias", alias,
                        "source.cluster.bootstrap.servers", servers,
                        "target.cluster.bootstrap.servers", servers,
                        "topics", TOPIC,
                        "replication.factor", "1",
                        "offset-syncs.topic.replication.factor", "1",
                        "sync.topic.acls.enabled", "false"));
        var options = new ArrayList<>(List.of("-Xms256m", "-Xmx2g", "-XX:+UseG1GC"));
        if (withAgent) {
            options.add(Apps.AGENT_FLAG);
        }
        return Connect.start("rate-" + alias, options, Connect.STANDALONE, worker, connector);
    }

    private Reading awaitCopied(ChildJvm worker, String copy, long wanted) throws Exception {
        worker.awaitThat(Duration.ofMillis(50), () -> copied(copy) >= wanted);
        return new Reading(copied(copy), System.nanoTime(), worker.cpu());
    }

    private long copied(String copy) throws Exception {
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, PARTITIONS)
                .mapToObj(partition -> new TopicPartition(copy, partition))
                .collect(Collectors.toMap(Function.identity(), partition -> OffsetSpec.latest()));
        return kafka.admin().listOffsets(ends).all().get().values().stream()
                .mapToLong(end -> end.offset())
                .sum();
    }

    private void checkReadsBack(String copy) {
        var seen = new BitSet(records);
        var count = new AtomicInteger();
        kafka.read(copy, IsolationLevel.READ_UNCOMMITTED, record -> {
            seen.set(ByteBuffer.wrap(record.value()).getInt());
            count.incrementAndGet();
        });
        assertThat(seen.cardinality()).as("distinct records in %s", copy).isEqualTo(records);
        assertThat(count).as("records in %s", copy).hasValue(records);
    }
}
