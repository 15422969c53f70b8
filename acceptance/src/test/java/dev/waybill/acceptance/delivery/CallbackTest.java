package dev.waybill.acceptance.delivery;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.LogCapture;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Fault;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Callbacks cannot stall the network or deadlock the producer. */
class CallbackTest extends OnKafka {
    private static final String DEADLOCK = "inside a callback is not permitted because it may lead to deadlock";

    private final CompletableFuture<Boolean> unstuck = new CompletableFuture<>();

    @BeforeEach
    void createTopic() {
        createTopic(2);
    }

    @AfterEach
    void freeTheCallbackThread() {
        unstuck.complete(true);
    }

    @Test
    void callbacksRunOnceEachInSendOrderAndBeforeTheirFutures() {
        Producer<String, String> producer = producer("batch.size=300");
        closeLater(produces().times(2).dropReply());
        List<String> values = numbered(1000, 10);
        Queue<String> called = new ConcurrentLinkedQueue<>();
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        List<Future<RecordMetadata>> futures = values.stream()
                .map(value -> producer.send(record(0, value), (metadata, error) -> {
                    called.add(value);
                    threads.add(Thread.currentThread());
                }))
                .toList();

        written(futures.get(999));
        assertThat(called).containsExactlyElementsOf(values);
        assertThat(threads).hasSize(1).doesNotContain(Thread.currentThread());
    }

    @Test
    void recordsAreDeliveredWhileACallbackIsStuck() {
        Producer<String, String> producer = producer();
        blockTheCallbackThread(producer);
        Future<RecordMetadata> withCallback = producer.send(record(0, "with a callback"), (metadata, error) -> {});

        written(producer.send(record(0, "without")));
        assertThat(stored()).containsExactly("stuck", "with a callback", "without");
        assertThat(withCallback).isNotDone();

        unstuck.complete(true);
        written(withCallback);
    }

    @Test
    void aBacklogOfCallbacksEndsInBackPressure() {
        WaybillProducer<String, String> producer = connectedProducer("buffer.memory=100000", "max.block.ms=1000");
        blockTheCallbackThread(producer);

        Future<?> turnedAway = Stream.generate(() -> producer.send(record(0, "x"), (metadata, error) -> {}))
                .limit(100_000)
                .filter(Future::isDone)
                .findFirst()
                .orElseThrow();
        assertFails(turnedAway).with(BufferExhaustedException.class);

        unstuck.complete(true);
        producer.flush();
        written(producer.send(record("room again")));
    }

    @Test
    void sendWorksInsideACallbackEvenToANewTopic() {
        String other = Topics.create(kafka, 1);
        Producer<String, String> producer = producer();
        Future<RecordMetadata> inner =
                resultOf(insideACallback(producer, () -> producer.send(new ProducerRecord<>(other, "inner"))));

        written(inner);
        assertThat(Topics.values(kafka.read(other))).containsExactly("inner");
    }

    @Test
    void sendInsideACallbackDoesNotWaitForRoom() {
        Producer<String, String> producer = producer("buffer.memory=100000", "max.block.ms=600000");
        Future<RecordMetadata> second = resultOf(insideACallback(producer, () -> {
            closeLater(produces().holdRequest());
            producer.send(record(0, "x".repeat(60_000)));
            return producer.send(record(0, "y".repeat(60_000)));
        }));

        assertFails(second).with(BufferExhaustedException.class).as(NOT_WRITTEN);
    }

    @Test
    void flushInsideACallbackLogsAnErrorAndThrows() {
        LogCapture log = closeLater(LogCapture.start());
        WaybillProducer<String, String> producer = producer();

        assertRefused(insideACallback(producer, Executors.callable(() -> producer.flush())));
        assertRefused(insideACallback(producer, () -> producer.flush(PATIENCE)));
        assertThat(log.errors("flush")).hasSizeGreaterThanOrEqualTo(2).allMatch(line -> line.contains(DEADLOCK));
        written(producer.send(record("still works")));
    }

    @Test
    void waitingInsideACallbackForALaterCallbackThrows() {
        WaybillProducer<String, String> producer = producer();

        assertRefused(insideACallback(
                producer,
                () -> producer.send(record("a"), (metadata, error) -> {}).get()));
        assertRefused(
                insideACallback(producer, () -> producer.sendAsync(record("b")).join()));
        assertRefused(insideACallback(
                producer,
                () -> producer.sendAsync(record("c"))
                        .thenApply(RecordMetadata::offset)
                        .get()));
    }

    @Test
    void waitingInsideACallbackForARecordWithoutOneIsFine() {
        Producer<String, String> producer = producer();
        assertThat(written(insideACallback(
                                producer,
                                () -> producer.send(record(0, "inner")).get()))
                        .offset())
                .isOne();
    }

    @Test
    void aContinuationOfSendAsyncIsACallbackToo() {
        WaybillProducer<String, String> producer = producer();
        Fault silence = closeLater(produces().holdReply());
        Future<?> continuation = producer.sendAsync(record("value")).thenRun(producer::flush);
        silence.release();

        assertRefused(continuation);
    }

    @Test
    void anInterceptorsAcknowledgementIsACallbackToo() {
        Map<String, Object> settings = settings("interceptor.classes=" + RunsATask.class.getName());
        CompletableFuture<Producer<?, ?>> made = new CompletableFuture<>();
        FutureTask<Boolean> flush = new FutureTask<>(() -> made.join().flush(), true);
        settings.put("task", flush);
        Producer<String, String> producer =
                closeLater(new WaybillProducer<>(settings, new StringSerializer(), new StringSerializer()));
        made.complete(producer);
        written(producer.send(record("value")));

        assertRefused(flush);
    }

    @Test
    void closeInsideACallbackDoesNotWaitForItself() {
        Producer<String, String> producer = producer();
        Future<RecordMetadata> leftOver = resultOf(insideACallback(producer, () -> {
            closeLater(produces().holdRequest());
            Future<RecordMetadata> future = producer.send(record("left over"), (metadata, error) -> {});
            producer.close();
            return future;
        }));

        assertFails(leftOver).with(KafkaException.class);
        assertThatThrownBy(() -> producer.send(record("too late"))).isInstanceOf(IllegalStateException.class);
    }

    private <T> Future<T> insideACallback(Producer<String, String> producer, Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        written(producer.send(record(0, "outer"), (metadata, error) -> task.run()));
        return task;
    }

    private void blockTheCallbackThread(Producer<String, String> producer) {
        CompletableFuture<Boolean> entered = new CompletableFuture<>();
        producer.send(record(0, "stuck"), (metadata, error) -> {
            entered.complete(true);
            unstuck.join();
        });
        resultOf(entered);
    }

    private static void assertRefused(Future<?> call) {
        assertThatThrownBy(call::get).cause().isInstanceOf(KafkaException.class).hasMessageContaining(DEADLOCK);
    }

    /** Runs the setting called "task" at each acknowledgement. */
    public static final class RunsATask implements ProducerInterceptor<String, String> {
        private Runnable task = () -> {};

        @Override
        public void configure(Map<String, ?> settings) {
            task = (Runnable) settings.get("task");
        }

        @Override
        public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
            return record;
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, Exception error) {
            task.run();
        }

        @Override
        public void close() {}
    }
}
