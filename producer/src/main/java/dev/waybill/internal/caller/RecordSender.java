package dev.waybill.internal.caller;

import static dev.waybill.internal.wire.batch.Fields.lengthOf;

import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.buffer.AppendMode;
import dev.waybill.internal.buffer.CustomPartitioner;
import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.RecordAppender;
import dev.waybill.internal.buffer.Routing;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.completion.CallbackThreadFuture;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.RecordFuture;
import dev.waybill.internal.plugin.ClusterListeners;
import dev.waybill.internal.plugin.Interceptors;
import dev.waybill.internal.plugin.Plugins;
import dev.waybill.internal.plugin.ReadOnlyHeaders;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.wire.batch.HeaderBlock;
import dev.waybill.internal.wire.batch.SerializedRecord;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.IntSupplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** The entrances for a {@link ProducerRecord}: interceptors, serializers and partitioner, then the {@link RecordAppender}. */
public final class RecordSender<K, V> {
    private final SharedState shared;
    private final Clock clock;
    private final RecordAppender appender;
    private final Serializer<K> keySerializer;
    private final Serializer<V> valueSerializer;
    private final Interceptors<K, V> interceptors;
    private final ClusterListeners clusterListeners;
    private final @Nullable CustomPartitioner partitioner;

    public RecordSender(SharedState shared, Plugins<K, V> plugins) {
        Partitioner custom = plugins.partitioner();
        this.shared = shared;
        this.clock = shared.clock;
        this.appender = shared.appender;
        this.keySerializer = plugins.keySerializer();
        this.valueSerializer = plugins.valueSerializer();
        this.interceptors = plugins.interceptors();
        this.clusterListeners = plugins.clusterListeners();
        this.partitioner = custom == null ? null : new CustomPartitioner(custom, shared.metadata);
    }

    public TopicWriter writer(String topic) {
        return new ByteRangeWriter(shared, topic, partitioner);
    }

    /** Waits for metadata and room. An ApiException goes to the callback and the future; any other is thrown. */
    public Future<RecordMetadata> send(ProducerRecord<K, V> given, @Nullable Callback callback) {
        long entryNs = clock.nanos();
        ProducerRecord<K, V> record = interceptors.isEmpty() ? given : interceptors.onSend(given);
        Callback listener = interceptors.isEmpty() ? callback : afterInterceptors(record, callback);
        try {
            return Objects.requireNonNull(append(AppendMode.SEND, record, listener, entryNs));
        } catch (ApiException refused) {
            refuse(record, refused, listener);
            return CompletableFuture.failedFuture(refused);
        } catch (Exception thrown) { // Scala and Kotlin serializers throw checked exceptions too.
            interceptors.onAcknowledgement(noPosition(record), thrown, record.headers());
            throw thrown;
        }
    }

    /** Waits for nothing and throws nothing. */
    public CompletableFuture<RecordMetadata> sendAsync(ProducerRecord<K, V> given) {
        long entryNs = clock.nanos();
        CallbackThreadFuture<RecordMetadata> future = new CallbackThreadFuture<>(shared.callbacks);
        Callback completer = (metadata, error) -> {
            boolean unused = error == null ? future.complete(metadata) : future.completeExceptionally(error);
        };
        if (given == null) {
            future.completeExceptionally(Failure.unsent(true).attachTo(new NullPointerException("The record is null")));
            return future;
        }
        ProducerRecord<K, V> record = given;
        Callback listener = completer;
        try {
            if (!interceptors.isEmpty()) {
                record = interceptQuietly(given);
                listener = afterInterceptors(record, completer);
            }
            var unused = append(AppendMode.SEND_ASYNC, record, listener, entryNs);
        } catch (Exception refused) {
            refuse(record, refused, listener);
        }
        return future;
    }

    /** Runs the interceptors for {@code sendAsync}, where a record that they lose is a failure like any other. */
    private ProducerRecord<K, V> interceptQuietly(ProducerRecord<K, V> given) {
        try {
            return Objects.requireNonNull(interceptors.onSend(given), "An interceptor's onSend returned null");
        } catch (Throwable thrown) {
            KafkaException failure = new KafkaException("The interceptors failed: " + thrown, thrown);
            shared.failures.recordFailed(AppendMode.SEND_ASYNC, given.topic(), null, failure);
            throw failure;
        }
    }

    /** Buffers a record and returns its future, or null if it waits for metadata there, as only {@code sendAsync}'s do. */
    private @Nullable RecordFuture append(
            AppendMode mode, ProducerRecord<K, V> record, @Nullable Callback callback, long entryNs) {
        appender.checkOpen();
        String topic = record.topic();
        int partition = partitionOf(record);
        PartitionBuffer target = null;
        try {
            Routing routing = appender.routing(mode, topic, partition, entryNs);
            if (mode == AppendMode.SEND) {
                // As in KafkaProducer, the metadata comes before the serializers, and they hear of the cluster first.
                clusterListeners.catchUp(
                        clock, entryNs + shared.settings.delivery().sendWaitNs());
            }
            byte[] key = serialize(keySerializer, record, record.key(), "key");
            byte[] value = serialize(valueSerializer, record, record.value(), "value");
            while (routing == null || (needsPartitioner(partition) && routing.partitionCount() > 0)) {
                if (partitioner != null && needsPartitioner(partition) && shared.metadata.isKnown(topic)) {
                    partition = partitioner.partition(topic, record.key(), key, record.value(), value);
                } else if (routing == null && appendUnrouted(record, key, value, partition, entryNs, callback)) {
                    return null;
                }
                routing = appender.routing(mode, topic, partition, entryNs);
            }
            target = routing.partitionBuffer(partition, key, 0, lengthOf(key), entryNs);
            return appender.append(
                    mode,
                    target,
                    partition,
                    entryNs,
                    timestampOf(record, entryNs),
                    key,
                    0,
                    lengthOf(key),
                    value,
                    0,
                    lengthOf(value),
                    headersOf(record),
                    callback,
                    null,
                    0);
        } catch (Throwable thrown) { // Such as a serializer's stack overflow on a cyclic object.
            Exception error = shared.failures.recordFailed(mode, topic, target, thrown);
            if (mode == AppendMode.SEND_ASYNC && error instanceof KafkaException wrapped) {
                throw wrapped;
            }
            throw thrown;
        }
    }

    private boolean needsPartitioner(int partition) {
        return partitioner != null && partition == Routing.ANY_PARTITION;
    }

    private boolean appendUnrouted(
            ProducerRecord<K, V> record,
            byte @Nullable [] key,
            byte @Nullable [] value,
            int partition,
            long entryNs,
            @Nullable Callback callback) {
        SerializedRecord content =
                new SerializedRecord(timestampOf(record, entryNs), copy(key), copy(value), headersOf(record));
        CustomPartitioner custom = partitioner;
        IntSupplier later = custom != null && needsPartitioner(partition)
                ? () -> custom.partition(record.topic(), record.key(), content.key(), record.value(), content.value())
                : null;
        return appender.appendUnrouted(
                record.topic(), content, partition, later, entryNs, Objects.requireNonNull(callback));
    }

    private static int partitionOf(ProducerRecord<?, ?> record) {
        Integer partition = record.partition();
        return partition == null ? Routing.ANY_PARTITION : partition;
    }

    private long timestampOf(ProducerRecord<?, ?> record, long entryNs) {
        Long timestampMs = record.timestamp();
        return timestampMs == null ? clock.epochMsSince(entryNs) : timestampMs;
    }

    private static HeaderBlock headersOf(ProducerRecord<?, ?> record) {
        ReadOnlyHeaders.seal(record.headers());
        return HeaderBlock.of(record.headers().toArray());
    }

    private static <T> byte @Nullable [] serialize(
            Serializer<T> serializer, ProducerRecord<?, ?> record, @Nullable T data, String part) {
        try {
            return serializer.serialize(record.topic(), record.headers(), data);
        } catch (ClassCastException wrongType) {
            throw Failure.unsent(true)
                    .attachTo(new SerializationException(
                            "The record's " + part + " is a "
                                    + (data == null ? null : data.getClass().getName()) + ", which "
                                    + serializer.getClass().getName() + " cannot take: check " + part + ".serializer",
                            wrongType));
        } catch (Exception failure) {
            // The record is at fault, unless the serializer says that trying again may help.
            Failure.unsent(!(failure instanceof RetriableException)).attachTo(failure);
            throw failure;
        }
    }

    /** The application may reuse its arrays as soon as the call returns. */
    private static byte @Nullable [] copy(byte @Nullable [] bytes) {
        return bytes == null ? null : bytes.clone();
    }

    private void refuse(ProducerRecord<K, V> record, Exception error, @Nullable Callback listener) {
        shared.failures.refuse(record.topic(), error);
        if (listener != null) {
            CallbackExecutor.call(listener, noPosition(record), error);
        }
    }

    private Callback afterInterceptors(ProducerRecord<K, V> record, @Nullable Callback callback) {
        var headers = record.headers();
        return (metadata, error) -> {
            try {
                interceptors.onAcknowledgement(metadata, error, headers);
            } finally {
                if (callback != null) {
                    callback.onCompletion(metadata, error);
                }
            }
        };
    }

    private static RecordMetadata noPosition(ProducerRecord<?, ?> record) {
        return CallbackExecutor.noPosition(new TopicPartition(record.topic(), partitionOf(record)));
    }
}
