package dev.waybill;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.Health;
import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.caller.Flusher;
import dev.waybill.internal.caller.RecordSender;
import dev.waybill.internal.caller.TransactionCalls;
import dev.waybill.internal.metrics.ProducerMetrics;
import dev.waybill.internal.metrics.telemetry.ClientTelemetry;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.plugin.Plugins;
import dev.waybill.internal.spool.Spool;
import dev.waybill.internal.support.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka producer that gives every record exactly one true verdict, by its deadline. It takes KafkaProducer's
 * configuration and keeps its contract, so it can be put in its place. It is thread-safe, and is best shared.
 *
 * <p>Every exception that reaches a callback or future carries a {@link DeliveryFailure}, which says whether the record
 * is certainly not in the log or may be. {@code delivery.timeout.ms} runs from the call to {@code send}, whatever the
 * record waits for.
 *
 * <p>Callbacks run on a thread of their own, in send order for each partition, so a slow one delays other callbacks
 * but no delivery. Inside one, a call that would wait for that thread throws {@link KafkaException}: {@code flush},
 * {@code commitTransaction}, and {@code get} on a future whose callback is still to run.
 *
 * <p>With {@code waybill.spool.dir}, a verdict is about the disk. Success then means that the record is synced there, and
 * will reach Kafka once and in order through any outage or crash; its offset is -1. See {@link #drain}.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class WaybillProducer<K extends @Nullable Object, V extends @Nullable Object> implements Producer<K, V> {
    private final ProducerMetrics metrics;
    private final Plugins<K, V> plugins;
    private final ProducerRuntime runtime;
    private final SharedState shared;
    private final RecordSender<K, V> sender;
    private final Flusher flusher;
    private final TransactionCalls transactions;
    private final ClientTelemetry telemetry;

    /** Makes a producer whose serializers the configuration names. */
    public WaybillProducer(Map<String, Object> configs) {
        this(configs, null, null);
    }

    /** Makes a producer. A serializer given here is not configured, but is closed with the producer. */
    public WaybillProducer(
            Map<String, Object> configs,
            @Nullable Serializer<K> keySerializer,
            @Nullable Serializer<V> valueSerializer) {
        this(Configs.parse(configs, keySerializer, valueSerializer), keySerializer, valueSerializer);
    }

    /** Makes a producer whose serializers the properties name. */
    public WaybillProducer(Properties properties) {
        this(properties, null, null);
    }

    /** Makes a producer. A serializer given here is not configured, but is closed with the producer. */
    public WaybillProducer(
            Properties properties, @Nullable Serializer<K> keySerializer, @Nullable Serializer<V> valueSerializer) {
        this(Configs.parse(properties, keySerializer, valueSerializer), keySerializer, valueSerializer);
    }

    private WaybillProducer(
            ProducerConfig config, @Nullable Serializer<K> keySerializer, @Nullable Serializer<V> valueSerializer) {
        ProducerMetrics madeMetrics = null;
        Plugins<K, V> madePlugins = null;
        try {
            Settings settings = SettingsReader.read(config);
            madeMetrics = new ProducerMetrics(config, settings.clientId());
            madePlugins = new Plugins<>(config, settings.clientId(), keySerializer, valueSerializer, madeMetrics);
            runtime = new ProducerRuntime(config, settings, madeMetrics, madePlugins);
        } catch (RuntimeException | LinkageError failure) {
            release(madePlugins, madeMetrics);
            throw new KafkaException("Failed to construct kafka producer: " + failure.getMessage(), failure);
        }
        metrics = madeMetrics;
        plugins = madePlugins;
        shared = runtime.shared();
        sender = new RecordSender<>(shared, plugins);
        flusher = new Flusher(shared);
        transactions = new TransactionCalls(shared, runtime.engine().transactions());
        telemetry = ClientTelemetry.start(config, metrics, runtime.engine().telemetry());
    }

    /** As {@link #send(ProducerRecord, Callback)}, without a callback. */
    @Override
    public Future<RecordMetadata> send(ProducerRecord<K, V> record) {
        return sender.send(record, null);
    }

    /**
     * Buffers a record and returns. It waits up to {@code max.block.ms} for the topic's first metadata and for room,
     * and returns a future that has already failed if they do not come; the callback then runs on this thread. Inside a
     * callback it does not wait for room.
     *
     * @throws IllegalStateException if the producer is closed, or is transactional and has no open transaction
     * @throws KafkaException if a serializer fails, the wait is interrupted, or the producer is in an error state
     */
    @Override
    public Future<RecordMetadata> send(ProducerRecord<K, V> record, @Nullable Callback callback) {
        return sender.send(record, callback);
    }

    /**
     * Buffers a record without ever blocking or throwing: every failure, a serializer's too, fails the future. Records
     * for a topic that is not known yet wait in the buffer, in order, for up to {@code delivery.timeout.ms}. Without
     * room it fails at once with BufferExhaustedException, and {@link DeliveryFailure#whenRoom} says when to try again.
     *
     * <p>The future completes on the callback thread, and cannot be cancelled.
     */
    public CompletableFuture<RecordMetadata> sendAsync(ProducerRecord<K, V> record) {
        return sender.sendAsync(record);
    }

    /** Returns a new writer of byte ranges to this topic. It needs no closing. */
    public TopicWriter writer(String topic) {
        return sender.writer(Objects.requireNonNull(topic, "topic"));
    }

    /** Sends at once what was sent before, and waits for its verdicts and callbacks. It does not throw their errors. */
    @Override
    public void flush() {
        flusher.flush(Nanos.LONGEST);
    }

    /**
     * As {@link #flush()}, but returns by the limit even if a callback is stuck, and says what happened.
     *
     * @throws IllegalArgumentException if the limit is negative
     */
    public FlushReport flush(Duration limit) {
        flusher.flush(nanos(limit));
        return shared.incomplete.report();
    }

    /**
     * Waits until what was accepted before the call is in Kafka or set aside, but no longer than the limit. Without a
     * spool it is {@link #flush(Duration)}.
     *
     * <p>With a spool, the report covers the time since the previous {@code drain}, and includes the records of earlier
     * runs. Written then means delivered, not written includes what was set aside, unknown includes what damage has taken,
     * and pending includes what waits on disk.
     *
     * @throws IllegalArgumentException if the limit is negative
     */
    public FlushReport drain(Duration limit) {
        Spool spool = runtime.engine().spool();
        return spool == null ? flush(limit) : flusher.drain(spool, nanos(limit));
    }

    /**
     * Says what is buffered and what each stalled partition waits for. It never blocks. It also has an idle producer ask
     * whether the cluster is there, which a later call will show.
     */
    public Health health() {
        return runtime.engine().health();
    }

    @Override
    public List<PartitionInfo> partitionsFor(String topic) {
        return shared.metadata.partitionsFor(Objects.requireNonNull(topic, "topic cannot be null"));
    }

    @Override
    public void initTransactions() {
        transactions.init();
    }

    @Override
    public void beginTransaction() {
        transactions.begin();
    }

    @Override
    public void sendOffsetsToTransaction(
            Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata groupMetadata) {
        transactions.sendOffsets(offsets, groupMetadata);
    }

    /**
     * Part of {@link Producer} in kafka-clients 3.9. Prefer the method that takes group metadata, which lets the broker
     * refuse the offsets of a consumer that has lost its partitions.
     */
    @SuppressWarnings("removal") // From 4.2 the constructor is deprecated, with nothing in its place for this use.
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, String consumerGroupId) {
        transactions.sendOffsets(offsets, new ConsumerGroupMetadata(consumerGroupId));
    }

    /**
     * Flushes and commits. It never succeeds if one of the transaction's records failed; abort it then. What it throws
     * carries a {@link DeliveryFailure}, which says whether the transaction is certainly not committed or may be.
     */
    @Override
    public void commitTransaction() {
        transactions.commit();
    }

    @Override
    public void abortTransaction() {
        transactions.abort();
    }

    /** KafkaProducer's metrics under its names, and a count of each outcome. */
    @Override
    public Map<MetricName, ? extends Metric> metrics() {
        return metrics.all();
    }

    /** Offers one of the application's metrics to a cluster that subscribes to client telemetry. */
    @Override
    public void registerMetricForSubscription(KafkaMetric metric) {
        telemetry.register(metric);
    }

    @Override
    public void unregisterMetricFromSubscription(KafkaMetric metric) {
        telemetry.unregister(metric);
    }

    /**
     * The id under which the cluster receives this producer's telemetry. As with KafkaProducer, it is null if the
     * cluster takes none or has not answered in time.
     *
     * @throws IllegalStateException if {@code enable.metrics.push} is false
     */
    @Override
    public @Nullable Uuid clientInstanceId(Duration timeout) {
        return telemetry.instanceId(nanos(timeout));
    }

    /** Waits for every record's verdict and callback, aborts an open transaction, and releases everything. A spool is drained for as long as that makes progress, and what is left stays on disk. */
    @Override
    public void close() {
        close(Duration.ofNanos(Nanos.LONGEST));
    }

    /**
     * As {@link #close()}, but at the limit fails what is left and returns, even if a callback is stuck. Inside a
     * callback the limit is zero.
     *
     * @throws IllegalArgumentException if the limit is negative
     */
    @Override
    public void close(Duration timeout) {
        long limitNs = nanos(timeout);
        runtime.stop(limitNs, () -> release(plugins, metrics));
    }

    private static void release(@Nullable Plugins<?, ?> plugins, @Nullable ProducerMetrics metrics) {
        try {
            if (plugins != null) {
                plugins.close();
            }
        } finally {
            if (metrics != null) {
                metrics.close();
            }
        }
    }

    private static long nanos(Duration limit) {
        if (limit.isNegative()) {
            throw new IllegalArgumentException("The timeout cannot be negative.");
        }
        return Nanos.of(limit);
    }
}
