package dev.waybill.acceptance.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try") // A fault acts for the length of its block without being named in it.
class CallbackContractTest extends Contract {
    @Test
    void callbacksRunOnceInOrderAndFlushWaitsForThem() {
        var producer = producer("linger.ms", LONG_LINGER_MS, "batch.size", 500);
        var verdicts = new Verdicts();

        IntStream.range(0, 500).forEach(i -> producer.send(record("v" + i), verdicts));
        producer.flush();

        assertThat(verdicts.all)
                .extracting(verdict -> (int) verdict.metadata().offset())
                .containsExactlyElementsOf(IntStream.range(0, 500).boxed().toList());
    }

    @Test
    void aCallbackRunsBeforeItsFutureCompletes() throws Exception {
        var producer = producer();
        var own = new CompletableFuture<Future<RecordMetadata>>();
        var doneInCallback = new CompletableFuture<Boolean>();

        own.complete(producer.send(
                record("a"), (metadata, e) -> doneInCallback.complete(own.join().isDone())));
        own.get().get();

        assertThat(doneInCallback).isCompletedWithValue(false);
    }

    @Test
    void aCallbacksExceptionHarmsNoRecord() throws Exception {
        var producer = producer("linger.ms", LONG_LINGER_MS);
        var verdicts = new Verdicts();

        Future<RecordMetadata> first = producer.send(record("a"), (metadata, e) -> {
            throw new IllegalStateException("from a callback");
        });
        producer.send(record("b"), verdicts);
        producer.flush();

        assertThat(first.get().offset()).isZero();
        assertThat(verdicts.only().metadata().offset()).isOne();
    }

    @Test
    void flushDoesNotThrowTheFailuresItWaitsFor() {
        String small = Topics.create(kafka(), 1, Map.of("max.message.bytes", "1000"));
        var producer = producer();
        Future<RecordMetadata> future = producer.send(new ProducerRecord<>(small, "x".repeat(2000)));

        producer.flush();

        assertThat(future.isDone()).isTrue();
        assertThat(failureOf(future)).isInstanceOf(RecordTooLargeException.class);
    }

    @Test
    void anInterruptedFlushThrows() {
        var producer = producer();
        try (Fault unused = requests(Api.PRODUCE).holdReply()) {
            producer.send(record("a"));
            Thread.currentThread().interrupt();

            assertThatThrownBy(producer::flush).isInstanceOf(InterruptException.class);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void flushInACallbackThrows() throws Exception {
        var producer = producer();
        var thrown = new CompletableFuture<Throwable>();

        producer.send(record("a"), (metadata, e) -> thrown.complete(catchThrowable(producer::flush)));

        assertThat(thrown.get()).isExactlyInstanceOf(KafkaException.class).hasMessageContaining("deadlock");
    }

    @Test
    void sendInACallbackWorks() throws Exception {
        var producer = producer();
        var second = new CompletableFuture<Future<RecordMetadata>>();

        producer.send(record("a"), (metadata, e) -> second.complete(producer.send(record("b"))));

        assertThat(second.get().get().offset()).isOne();
    }
}
