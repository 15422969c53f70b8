package dev.waybill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import dev.waybill.internal.buffer.AppendMode;
import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.Routing;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.caller.RecordSender;
import dev.waybill.internal.metrics.ProducerMetrics;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.plugin.Plugins;
import dev.waybill.internal.spool.SpoolFolder;
import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.batch.HeaderBlock;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A spool on real threads and real files, without Kafka. */
@Timeout(60)
class SpoolThreadTest {
    private static final ByteArraySerializer BYTES = new ByteArraySerializer();

    @TempDir
    Path dir;

    private final CountDownLatch syncBegun = new CountDownLatch(1);
    private final CountDownLatch diskRecovers = new CountDownLatch(1);
    private volatile Executable beforeSync = () -> {};
    private volatile Thread spoolThread;
    private ProducerRuntime runtime;
    private ProducerMetrics metrics;
    private RecordSender<byte[], byte[]> sender;

    @AfterEach
    void stop() throws InterruptedException {
        diskRecovers.countDown();
        runtime.stop(0, metrics::close);
        if (spoolThread != null) {
            spoolThread.join();
        }
    }

    @Test
    void aDiskThatHangsDelaysNeitherVerdictsNorClose() throws Exception {
        start(Map.of("delivery.timeout.ms", 300, "request.timeout.ms", 100));
        beforeSync = this::hang;
        Future<RecordMetadata> beingSynced = send("t", "being synced");
        syncBegun.await();
        Future<RecordMetadata> behind = send("t", "behind");

        assertThat(outcome(beingSynced)).isEqualTo(Outcome.UNKNOWN);
        assertThat(outcome(behind)).isEqualTo(Outcome.NOT_WRITTEN);
        runtime.stop(Nanos.LONGEST, metrics::close);
        assertThat(SpoolFolder.status(dir).owner()).as("it may still write").isPresent();

        stop();
        assertThat(SpoolFolder.status(dir).owner()).isEmpty();
        assertThat(onDisk()).containsExactly("being synced");
    }

    @Test
    void inAFullSpoolARecordThatFirstWaitedElsewhereIsRefusedInItsOwnTime() throws Exception {
        start(Map.of("max.block.ms", 100_000, "waybill.spool.max.bytes", 1 << 20));
        String large = "x".repeat(200_000);
        for (int i = 0; i < 3; i++) {
            send("t", large).get();
        }
        beforeSync = this::hang;
        var unused = send("t", "holds the spool's thread until both are in");
        syncBegun.await();
        Future<RecordMetadata> fresh = send("t", large);
        Future<RecordMetadata> late = sendEnteredAgo("other", Nanos.ofMs(100_000));
        diskRecovers.countDown();

        assertThat(outcome(late)).isEqualTo(Outcome.NOT_WRITTEN);
        assertThat(fresh).isNotDone();
    }

    @Test
    void anInterruptOfTheSpoolsThreadFailsNoRecord() throws Exception {
        start(Map.of());
        beforeSync = () -> Thread.currentThread().interrupt();

        send("t", "a").get();

        assertThat(onDisk()).containsExactly("a");
    }

    @Test
    void aThreadWhoseInterruptIsPendingCanOpenASpool() throws Exception {
        Thread.currentThread().interrupt();
        start(Map.of());

        assertThat(Thread.interrupted()).isTrue();
        send("t", "a").get();
    }

    @Test
    void whoeverHearsOfACrashFindsTheFolderFree() throws Exception {
        start(Map.of());
        send("t", "accepted").get();
        beforeSync = () -> {
            throw new OutOfMemoryError("planted");
        };

        assertThat(outcome(send("t", "in doubt"))).isEqualTo(Outcome.UNKNOWN);

        assertThat(SpoolFolder.status(dir).owner()).isEmpty();
        assertThat(onDisk()).startsWith("accepted");
    }

    @Test
    void aTopicsMetricsCountOnlyItsOwnRecords() throws Exception {
        start(Map.of());
        for (String topic : List.of("a", "a", "a.b", "b")) {
            send(topic, "value").get();
        }

        Map<String, Object> records = new HashMap<>();
        metrics.all().forEach((name, metric) -> {
            if (name.name().equals("spool-records")) {
                records.put(name.tags().getOrDefault("topic", "all"), metric.metricValue());
            }
        });
        assertThat(records).isEqualTo(Map.of("all", 4.0, "a", 2.0, "a.b", 1.0, "b", 1.0));
    }

    private void start(Map<String, Object> more) {
        Map<String, Object> given = new HashMap<>(more);
        given.putAll(Map.of("bootstrap.servers", "127.0.0.1:1", "waybill.spool.dir", dir, "metric.reporters", ""));
        ProducerConfig config = Configs.parse(given, BYTES, BYTES);
        Settings settings = SettingsReader.read(config);
        metrics = new ProducerMetrics(config, settings.clientId());
        Plugins<byte[], byte[]> plugins = new Plugins<>(config, settings.clientId(), BYTES, BYTES, metrics);
        runtime = new ProducerRuntime(config, settings, metrics, plugins, disk -> watched(Disk.class, disk));
        sender = new RecordSender<>(runtime.shared(), plugins);
    }

    /** The same disk or file, which runs {@link #beforeSync}. */
    private <T> T watched(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("sync")) {
                        spoolThread = Thread.currentThread();
                        beforeSync.execute();
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof DiskFile file ? watched(DiskFile.class, file) : result;
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                }));
    }

    private void hang() throws InterruptedException {
        syncBegun.countDown();
        diskRecovers.await();
    }

    private Future<RecordMetadata> send(String topic, String value) {
        return sender.send(new ProducerRecord<>(topic, value.getBytes(UTF_8)), null);
    }

    /** An empty record, as if {@code send} had waited this long for memory. */
    private Future<RecordMetadata> sendEnteredAgo(String topic, long agoNs) {
        SharedState shared = runtime.shared();
        PartitionBuffer buffer = shared.spool.topic(topic).buffer(Routing.ANY_PARTITION);
        long entryNs = shared.clock.nanos() - agoNs;
        return shared.appender.append(
                AppendMode.SEND,
                buffer,
                0,
                entryNs,
                0,
                null,
                0,
                -1,
                null,
                0,
                -1,
                HeaderBlock.of(new Header[0]),
                null,
                null,
                0);
    }

    private static Outcome outcome(Future<RecordMetadata> failing) {
        return DeliveryFailure.of(catchThrowable(failing::get)).orElseThrow().outcome();
    }

    private List<String> onDisk() throws IOException {
        List<String> values = new ArrayList<>();
        SpoolFolder.exportWaiting(dir, record -> values.add(new String(record.value(), UTF_8)));
        return values;
    }
}
