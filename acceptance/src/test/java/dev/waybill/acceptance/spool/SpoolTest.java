package dev.waybill.acceptance.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.waybill.acceptance.support.Clusters;
import dev.waybill.acceptance.support.FailureAssert;
import dev.waybill.acceptance.support.LogCapture;
import dev.waybill.acceptance.support.Stopwatch;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.Outcome;
import dev.waybill.delivery.SpoolListener;
import dev.waybill.internal.spool.SpoolFolder;
import dev.waybill.internal.spool.disk.LocalDisk;
import dev.waybill.internal.spool.format.NumberedBatch;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.Cleaner;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.spool.log.SpoolQueue;
import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest extends WithSpool {
    @Test
    void successMeansOnDiskAndTheListenerHearsTheOffsets() {
        createTopic(1);
        List<String> heard = new CopyOnWriteArrayList<>();
        var producer = spooling(
                new SpoolListener() {
                    @Override
                    public void onDelivered(ProducerRecord<byte[], byte[]> record, long offset) {
                        heard.add(new String(record.value(), UTF_8) + "@" + offset);
                    }
                },
                "compression.type=lz4");

        assertThat(written(producer.send(record("a"))).offset()).isEqualTo(-1);
        assertThat(written(producer.sendAsync(record("b"))).offset()).isEqualTo(-1);
        producer.writer(name).write(0, "c".getBytes(UTF_8), 0, 1);

        assertThat(producer.drain(PATIENCE)).isEqualTo(new FlushReport(3, 0, 0, 0));
        assertThat(heard).containsExactly("a@0", "b@1", "c@2");
        assertThat(stored()).containsExactly("a", "b", "c");
        assertThat(metric(producer, "spool-delivered-total")).isEqualTo(3);
    }

    @Test
    void aBacklogFromBeforeTheTopicWasKnownGoesFirstAndToItsKeysPartitions() {
        createTopic(3);
        List<ProducerRecord<String, String>> all = IntStream.range(0, 30_000)
                .mapToObj(i -> new ProducerRecord<>(name, "key " + i % 7, Integer.toString(i)))
                .toList();
        leaveBehind(all.subList(0, 20_000));

        try (var producer = spooling()) {
            all.subList(20_000, 30_000).forEach(record -> producer.send(record, null));
            assertThat(producer.drain(PATIENCE)).isEqualTo(new FlushReport(30_000, 0, 0, 0));
        }

        var byKey = kafka.read(name).stream().collect(Collectors.groupingBy(record -> new String(record.key(), UTF_8)));
        assertThat(byKey).hasSize(7).allSatisfy((key, records) -> {
            assertThat(records.stream().map(ConsumerRecord::partition).distinct())
                    .containsExactly(Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % 3);
            assertThat(Topics.values(records))
                    .isEqualTo(all.stream()
                            .filter(record -> record.key().equals(key))
                            .map(ProducerRecord::value)
                            .toList());
        });
    }

    @Test
    void aBatchWhoseAcknowledgementWasLostIsNotDuplicatedByTheNextRun() {
        createTopic(1);
        var first = spooling();
        try (var silence = produces().holdReply()) {
            written(first.send(record("a")));
            silence.awaitHit();
            written(first.send(record("b")));
            first.close(Duration.ZERO);
        }

        var second = spooling();
        written(second.send(record("c")));

        assertThat(second.drain(PATIENCE).pending()).isZero();
        assertThat(stored()).containsExactly("a", "b", "c");
        assertThat(status(second).possiblyDuplicated()).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 3})
    void anOldBatchInDoubtIsFoundInTheLogAndNotSentAgain(long daysThatTheClockGoesBack) throws IOException {
        createTopic(1);
        long twoDaysAgo = System.currentTimeMillis() - Duration.ofDays(2).toMillis();
        var first = spooling();
        try (var silence = produces().holdReply()) {
            written(first.send(new ProducerRecord<>(name, 0, twoDaysAgo, "key", "old")));
            silence.awaitHit();
            await().until(() -> stored().size() == 1);
            first.close(Duration.ZERO);
        }
        postdateNumberedBatches(Duration.ofDays(daysThatTheClockGoesBack));
        var resends = closeLater(produces().count());

        assertThat(spooling().drain(PATIENCE)).isEqualTo(new FlushReport(1, 0, 0, 0));
        assertThat(resends.hits()).isZero();
        assertThat(stored()).containsExactly("old");
    }

    private void postdateNumberedBatches(Duration by) throws IOException {
        try (SpoolLog log = new SpoolLog(LocalDisk.own(dir), SpoolLog.LAST_LIMIT, 0, new Random(0))) {
            SpoolQueue queue = log.catalog().queue(new QueueId(name, 0));
            List<NumberedBatch> postdated = queue.progress().numbered().stream()
                    .map(batch -> new NumberedBatch(
                            batch.first(),
                            batch.count(),
                            batch.producer(),
                            batch.sequence(),
                            batch.expiryFromMs() + by.toMillis()))
                    .toList();
            log.setProgress(queue, queue.progress().withNumbered(postdated));
            new Cleaner(log).cleanNow(false);
        }
    }

    /** Fails as one does that expects the key's object, and is given its bytes. */
    public static final class Throwing implements Partitioner {
        @Override
        public int partition(
                String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
            throw new ClassCastException("not a String");
        }

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }

    @Test
    void aStuckListenerKeepsTheBacklogOnDiskAndOutOfMemory() {
        createTopic(1);
        leaveBehind(records(numbered(500, 10_000)));
        CompletableFuture<Void> freed = new CompletableFuture<>();
        SpoolListener stuck = new SpoolListener() {
            @Override
            public void onSetAside(ProducerRecord<byte[], byte[]> record, String error) {
                freed.join();
            }
        };
        var producer = spooling(stuck, "buffer.memory=1048576", "partitioner.class=" + Throwing.class.getName());
        try {
            await().until(() -> status(producer).setAside() > 0);

            assertThat(producer.drain(Duration.ofMillis(500)).pending()).isGreaterThan(300);
        } finally {
            freed.complete(null);
        }
        assertThat(producer.drain(PATIENCE).pending()).isZero();
        assertThat(status(producer).setAside()).isEqualTo(500);
    }

    @Test
    void aMissingTopicHoldsBackOnlyItself() {
        String healthy = Topics.create(kafka, 1);
        var producer = spooling("waybill.create.topics=false");
        written(producer.send(record("waits")));
        written(producer.send(new ProducerRecord<>(healthy, "goes")));

        await().until(() -> kafka.read(healthy).size() == 1);
        awaitWaitingFor(producer, "unknown topic " + name);
        assertThat(status(producer).records()).isEqualTo(1);
        assertThat(status(producer).oldestAge()).isPositive();

        createTopic(1);
        assertThat(producer.drain(PATIENCE).pending()).isZero();
        assertThat(stored()).containsExactly("waits");
    }

    @Test
    void whatKafkaRefusesIsSetAsideUntilItIsDiscarded() throws IOException {
        createTopic(1, "cleanup.policy=compact", "max.message.bytes=2000");
        String large = "x".repeat(3_000);
        leaveBehind(List.of(
                new ProducerRecord<>(name, "1", "a"),
                record("no key"),
                new ProducerRecord<>(name, "2", "b"),
                new ProducerRecord<>(name, "3", large),
                new ProducerRecord<>(name, "4", "c")));
        List<String> heard = new CopyOnWriteArrayList<>();

        try (var producer = spooling(new SpoolListener() {
            @Override
            public void onSetAside(ProducerRecord<byte[], byte[]> record, String error) {
                heard.add(error);
            }
        })) {
            assertThat(producer.drain(PATIENCE)).isEqualTo(new FlushReport(3, 2, 0, 0));
            assertThat(status(producer).setAside()).isEqualTo(2);
        }

        assertThat(stored()).containsExactly("a", "b", "c");
        Map<String, String> kept = new LinkedHashMap<>();
        SpoolFolder.exportSetAside(dir, (record, error) -> kept.put(new String(record.value(), UTF_8), error));
        assertThat(kept.keySet()).containsExactly("no key", large);
        assertThat(kept.get("no key")).contains("INVALID_RECORD");
        assertThat(kept.get(large)).contains("MESSAGE_TOO_LARGE");
        assertThat(heard).containsExactlyElementsOf(kept.values());
        assertThat(SpoolFolder.discardSetAside(dir, null)).isEqualTo(2);
        assertThat(SpoolFolder.status(dir).spool().topics()).isEmpty();
    }

    @Test
    void aFullSpoolRefusesNewRecordsAndStillDrains() {
        createTopic(2);
        String limit = "waybill.spool.max.bytes=1048576";
        List<String> accepted = new ArrayList<>();
        try (var producer = spooling(NO_KAFKA, limit, "max.block.ms=200")) {
            List<String> values = numbered(300, 5_000);
            for (int i = 0; !producer.health().spool().orElseThrow().full(); i++) {
                var result = producer.send(record(i % 2, values.get(i)));
                if (catchThrowable(result::get) == null) {
                    accepted.add(values.get(i));
                }
            }
            FailureAssert.assertFails(producer.send(record("refused")))
                    .as(Outcome.NOT_WRITTEN)
                    .saying(dir.toString(), "waybill.spool.max.bytes");
            assertThat(producer.health().spool().orElseThrow().diskBytes()).isBetween(800_000L, 1_048_576L);
        }

        var producer = spooling(limit);
        assertThat(producer.drain(PATIENCE).written()).isEqualTo(accepted.size());
        assertThat(stored()).containsExactlyInAnyOrderElementsOf(accepted);
        written(producer.send(record("fits again")));
    }

    @Test
    void aBacklogDrainsUnderALimitThatIsNowSmallerThanItIs() {
        createTopic(1);
        List<String> values = numbered(300, 10_000);
        leaveBehind(records(values));

        var producer = spooling("waybill.spool.max.bytes=1048576");

        assertThat(producer.drain(PATIENCE)).isEqualTo(new FlushReport(300, 0, 0, 0));
        assertThat(stored()).isEqualTo(values);
        written(producer.send(record("fits again")));
    }

    @Test
    void withStopOnFailureThePartitionWaitsUntilTheRecordFits() throws Exception {
        createTopic(1, "max.message.bytes=2000");
        List<String> values = List.of("a", "x".repeat(3_000), "b");
        leaveBehind(records(values));

        var producer = spooling("waybill.stop.on.failure=true");
        awaitWaitingFor(producer, "MESSAGE_TOO_LARGE");
        assertThat(stored()).containsExactly("a");

        var raise = new AlterConfigOp(new ConfigEntry("max.message.bytes", "9000"), AlterConfigOp.OpType.SET);
        kafka.admin()
                .incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, name), List.of(raise)))
                .all()
                .get();
        assertThat(producer.drain(PATIENCE)).isEqualTo(new FlushReport(3, 0, 0, 0));
        assertThat(stored()).isEqualTo(values);
    }

    @Test
    @Tag(Stopwatch.TIMED)
    void itNeedsNoDnsAndLeavesAnOutagePromptlySayingWhatStays() {
        try (var log = LogCapture.start()) {
            var producer = spooling("bootstrap.servers=kafka.invalid:9092");
            written(producer.send(record("a")));
            awaitWaitingFor(producer, "kafka.invalid");

            Stopwatch closing = Stopwatch.start();
            producer.close();
            closing.assertWithin(3_500);
            assertThat(log.warnings("1 record(s) stay in the spool in " + dir)).hasSize(1);
        }
    }

    @Test
    void aSecondOwnerIsRefusedAndTheFolderCanStillBeRead() throws IOException {
        written(spooling(NO_KAFKA).send(record("a")));
        long pid = ProcessHandle.current().pid();

        assertThatThrownBy(this::spooling).hasMessageContainingAll(dir.toString(), "process " + pid);
        SpoolFolder.Status status = SpoolFolder.status(dir);
        assertThat(status.owner()).hasValue(pid);
        assertThat(status.spool().records()).isEqualTo(1);
    }

    @Test
    void itSendsToAnotherClusterOnlyWhenToldTo() throws IOException {
        createTopic(1);
        try (var producer = spooling()) {
            written(producer.send(record("a")));
        }
        leaveBehind(records(List.of("b")));
        Sandbox other = Clusters.singleWithTransactionsV1();
        other.createTopic(name, 1, 1);
        String elsewhere = "bootstrap.servers=" + other.bootstrapServers();

        try (var producer = spooling(elsewhere)) {
            awaitWaitingFor(
                    producer, "belongs to cluster " + SpoolFolder.status(dir).clusterId());
            producer.close(Duration.ZERO);
        }
        assertThat(other.read(name)).isEmpty();

        SpoolFolder.forgetCluster(dir);
        assertThat(spooling(elsewhere).drain(PATIENCE).written()).isEqualTo(1);
        assertThat(Topics.values(other.read(name))).containsExactly("b");
        assertThat(stored()).containsExactly("a");
    }
}
