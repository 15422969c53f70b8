package dev.waybill.acceptance.delivery;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Stopwatch;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code send} returns once the record is buffered, and {@code sendAsync} never blocks. */
@Tag(Stopwatch.TIMED)
class BlockingTest extends OnKafka {
    private static final String KILOBYTE = "x".repeat(1000);

    @Test
    void callersShareTheWaitForAMissingTopicUntilItAppears() {
        Producer<String, String> producer = producer("max.block.ms=1500", "waybill.create.topics=false");
        Stopwatch first = Stopwatch.start();
        Future<?> waited = producer.send(record("waits"));
        first.assertAtDeadline(1500);
        assertThat(waited).isDone();
        assertFails(waited).with(TimeoutException.class).as(NOT_WRITTEN).afterAttempts(0);

        Stopwatch second = Stopwatch.start();
        Future<?> spared = producer.send(record("fails at once"));
        second.assertWithin(0);
        assertFails(spared).with(TimeoutException.class).as(NOT_WRITTEN);

        createTopic(1);
        await().ignoreExceptionsInstanceOf(ExecutionException.class)
                .until(() -> producer.send(record("arrives")).get().hasOffset());
        assertThat(stored()).containsExactly("arrives");
    }

    @Test
    void sendWaitsForRoomAndThenReturnsAFailedFuture() {
        createTopic(1);
        WaybillProducer<String, String> producer = connectedProducer("buffer.memory=100000", "max.block.ms=2000");
        closeLater(produces().holdRequest());
        fill(producer);

        // Without a callback, a few more records fit the open batch.
        Stopwatch watch;
        Future<?> future;
        do {
            watch = Stopwatch.start();
            future = producer.send(record(0, KILOBYTE));
        } while (!future.isDone());
        watch.assertAtDeadline(2000);
        assertFails(future).with(BufferExhaustedException.class).as(NOT_WRITTEN).saying("buffer.memory");
    }

    @Test
    void sendAsyncKeepsRecordsInOrderWhileThereIsNoMetadata() {
        createTopic(3);
        Fault noMetadata = closeLater(requests(Api.METADATA).holdReply());
        WaybillProducer<String, String> producer = producer();
        List<String> values = numbered(500, 20);
        List<CompletableFuture<RecordMetadata>> futures = values.stream()
                .map(value -> producer.sendAsync(new ProducerRecord<>(name, "one key", value)))
                .toList();
        noMetadata.awaitHit();
        assertThat(futures).noneMatch(Future::isDone);
        assertThat(producer.health().bufferedRecords()).isEqualTo(500);

        noMetadata.release();
        written(producer.send(new ProducerRecord<>(name, "one key", "sent afterwards")));
        futures.forEach(OnKafka::written);
        assertThat(stored()).hasSize(501).startsWith(values.toArray(String[]::new));
    }

    @Test
    void sendAsyncFailsAtOnceWithoutRoomAndSaysWhenThereIsSome() {
        createTopic(1);
        WaybillProducer<String, String> producer = connectedProducer("buffer.memory=100000");
        Fault stall = closeLater(produces().holdRequest());
        CompletableFuture<Void> room = assertFails(fill(producer))
                .with(BufferExhaustedException.class)
                .as(NOT_WRITTEN)
                .failure()
                .whenRoom()
                .orElseThrow()
                .toCompletableFuture();
        stall.awaitHit();
        assertThat(room).isNotDone();

        stall.release();
        written(room.thenCompose(nothing -> producer.sendAsync(record(0, KILOBYTE))));
    }

    @Test
    void sendAsyncReportsInItsFutureWhatSendWouldThrow() {
        createTopic(1);
        WaybillProducer<String, String> producer = producer((topic, text) -> {
            throw new SerializationException("cannot");
        });
        assertFails(producer.sendAsync(record("value")))
                .with(SerializationException.class)
                .as(NOT_WRITTEN);

        producer.close();
        assertFails(producer.sendAsync(record("value")))
                .with(IllegalStateException.class)
                .as(NOT_WRITTEN);
    }

    /** Sends until a record is turned away, and returns that record's future. */
    private Future<?> fill(WaybillProducer<String, String> producer) {
        return Stream.generate(() -> producer.sendAsync(record(0, KILOBYTE)))
                .limit(200)
                .filter(CompletableFuture::isCompletedExceptionally)
                .findFirst()
                .orElseThrow();
    }
}
