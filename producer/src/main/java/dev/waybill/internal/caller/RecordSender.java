package dev.waybill.internal.caller;

import static dev.waybill.internal.wire.batch.Fields.lengthOf;

import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.buffer.RecordAccumulator;
import dev.waybill.internal.buffer.Routing;
import dev.waybill.internal.buffer.Topic;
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

/** A record's way from the application into a batch: interceptors, serializers, partition, append. Thread-safe. */
public final class RecordSender<K, V> {
    private final RecordAccumulator accumulator;
    private final Clock clock;
    private final long sendWaitNs;
    private final CallbackExecutor callbacks;
    private final Serializer<K> keySerializer;
    private final Serializer<V> valueSerializer;
    private final Interceptors<K, V> interceptors;
    private final ClusterListeners clusterListeners;
    private final @Nullable CustomPartitioner partitioner;

    public RecordSender(RecordAccumulator accumulator, Plugins<K, V> plugins) {
        Partitioner custom = plugins.partitioner();
        this.accumulator = accumulator;
        this.clock = accumulator.clock();
        this.sendWaitNs = accumulator.settings().delivery().sendWaitNs();
        this.callbacks = accumulator.incomplete().callbacks();
        this.keySerializer = plugins.keySerializer();
        this.valueSerializer = plugins.valueSerializer();
        this.interceptors = plugins.interceptors();
        this.clusterListeners = plugins.clusterListeners();
        this.partitioner = custom == null ? null : new CustomPartitioner(custom, accumulator);
    }

    public TopicWriter writer(String topic) {
        return new ByteRangeWriter(accumulator, accumulator.topic(topic), partitioner);
    }

    /** Waits for metadata and room. An ApiException goes to the callback and the future; any other is thrown. */
    public Future<RecordMetadata> send(ProducerRecord<K, V> given, @Nullable Callback callback) {
        long entryNs = clock.nanos();
        ProducerRecord<K, V> record = interceptors.isEmpty() ? given : interceptors.onSend(given);
        Callback listener = interceptors.isEmpty() ? callback : afterInterceptors(record, callback);
        try {
            return Objects.requireNonNull(accept(record, listener, entryNs, true));
        } catch (ApiException refused) {
            refuse(record, refused, listener);
            return CompletableFuture.failedFuture(refused);
        } catch (Exception thrown) { // Scala and Kotlin serializers throw checked exceptions too.
            interceptors.onAcknowledgement(
                    noPosition(record), Failure.unsent(false).attachTo(thrown), record.headers());
            throw thrown;
        }
    }

    /** Waits for nothing and throws nothing. */
    public CompletableFuture<RecordMetadata> sendAsync(ProducerRecord<K, V> given) {
        long entryNs = clock.nanos();
        CallbackThreadFuture<RecordMetadata> future = new CallbackThreadFuture<>(callbacks);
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
            var unused = accept(record, listener, entryNs, false);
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
            accumulator.noteFailure(accumulator.topic(given.topic()), null, failure, true);
            throw failure;
        }
    }

    /** Buffers a record and returns its future, or null if it was parked, which a blocking send never is. */
    private @Nullable RecordFuture accept(
            ProducerRecord<K, V> record, @Nullable Callback callback, long entryNs, boolean blocking) {
        accumulator.sendState().check();
        Topic topic = accumulator.topic(record.topic());
        PartitionBuffer partitionBuffer = null;
        try {
            topic.checkNotStopped();
            if (blocking) {
                // As in KafkaProducer, the wait for metadata comes before the serializers.
                topic.awaitRouting(partitionOf(record), entryNs);
                clusterListeners.catchUp(clock, entryNs + sendWaitNs);
            }
            byte[] key = serialize(keySerializer, record, record.key(), "key");
            byte[] value = serialize(valueSerializer, record, record.value(), "value");
            partitionBuffer = partitionBufferOrQueue(topic, record, key, value, callback, entryNs, blocking);
            return partitionBuffer == null
                    ? null
                    : append(partitionBuffer, record, key, value, callback, entryNs, blocking);
        } catch (Exception failure) {
            accumulator.noteFailure(topic, partitionBuffer, failure, !blocking || failure instanceof ApiException);
            throw failure;
        } catch (Error thrown) { // Such as a serializer's stack overflow on a cyclic object.
            KafkaException failure = new KafkaException("Sending failed: " + thrown, thrown);
            accumulator.noteFailure(topic, partitionBuffer, failure, !blocking);
            if (blocking) {
                throw thrown;
            }
            throw failure;
        }
    }

    private @Nullable PartitionBuffer partitionBufferOrQueue(
            Topic topic,
            ProducerRecord<K, V> record,
            byte @Nullable [] key,
            byte @Nullable [] value,
            @Nullable Callback callback,
            long entryNs,
            boolean blocking) {
        int partition = partitionOf(record);
        while (true) {
            Routing routing = blocking ? topic.awaitRouting(partition, entryNs) : topic.routing(partition);
            if (routing == null) {
                if (park(topic, record, key, value, partition, entryNs, Objects.requireNonNull(callback))) {
                    return null;
                }
            } else if (partitioner != null && partition == Routing.ANY_PARTITION) {
                partition = partitioner.partition(topic.name(), record.key(), key, record.value(), value);
            } else {
                topic.checkNotStopped();
                return routing.partitionBuffer(partition, key, 0, lengthOf(key), entryNs);
            }
        }
    }

    private RecordFuture append(
            PartitionBuffer partitionBuffer,
            ProducerRecord<K, V> record,
            byte @Nullable [] key,
            byte @Nullable [] value,
            @Nullable Callback callback,
            long entryNs,
            boolean blocking) {
        long timestampMs = timestampOf(record, entryNs);
        HeaderBlock headers = headersOf(record);
        int keyLength = lengthOf(key);
        int valueLength = lengthOf(value);
        int bytes = accumulator.checkedSize(keyLength, valueLength, headers);
        int callbackBytes = blocking ? ProducerBatch.CALLBACK_BYTES : ProducerBatch.ASYNC_BYTES;
        ProducerBatch batch = partitionBuffer.reserve(bytes, callback == null ? 0 : callbackBytes, entryNs, blocking);
        try {
            RecordFuture future = batch.batchResult().add(timestampMs, keyLength, valueLength, callback);
            batch.builder().append(timestampMs, key, 0, keyLength, value, 0, valueLength, headers);
            return future;
        } finally {
            partitionBuffer.publish(batch, bytes);
        }
    }

    private boolean park(
            Topic topic,
            ProducerRecord<K, V> record,
            byte @Nullable [] key,
            byte @Nullable [] value,
            int partition,
            long entryNs,
            Callback callback) {
        HeaderBlock headers = headersOf(record);
        int unused = accumulator.checkedSize(lengthOf(key), lengthOf(value), headers);
        SerializedRecord content = new SerializedRecord(timestampOf(record, entryNs), copy(key), copy(value), headers);
        CustomPartitioner custom = partitioner;
        IntSupplier later = custom == null || partition != Routing.ANY_PARTITION
                ? null
                : () -> custom.partition(topic.name(), record.key(), content.key(), record.value(), content.value());
        return topic.awaitingMetadata().park(content, partition, later, entryNs, callback);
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
        accumulator.refuse(record.topic(), error);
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
