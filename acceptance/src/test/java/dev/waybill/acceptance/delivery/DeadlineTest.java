package dev.waybill.acceptance.delivery;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static dev.waybill.delivery.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.FailureAssert;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Stopwatch;
import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.Outcome;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code delivery.timeout.ms} bounds a record's time in every state, and the other limits hold too. */
@Tag(Stopwatch.TIMED)
class DeadlineTest extends OnKafka {
    private static final int DEADLINE_MS = 3000;
    private static final String DEADLINE = "delivery.timeout.ms=" + DEADLINE_MS;
    private static final String ONE_REQUEST = "request.timeout.ms=" + DEADLINE_MS;

    @BeforeEach
    void createTopic() {
        createTopic(1);
    }

    @Test
    void whileWaitingForRoom() {
        WaybillProducer<String, String> producer = connectedProducer(DEADLINE, ONE_REQUEST, "buffer.memory=100000");
        // A stuck callback keeps its records' memory, so nothing that expires makes room.
        CompletableFuture<Boolean> unstuck = new CompletableFuture<>();
        closeLater(() -> unstuck.complete(true));
        producer.send(record("stuck"), (metadata, error) -> unstuck.join());
        await().pollInterval(Duration.ofMillis(1))
                .until(() -> Stream.generate(() -> producer.sendAsync(record("x".repeat(100))))
                        .limit(1000)
                        .allMatch(CompletableFuture::isCompletedExceptionally));

        expiresOnTime(() -> producer.send(record("x".repeat(50_000))))
                .as(NOT_WRITTEN)
                .afterAttempts(0);
    }

    @Test
    void whenTheWaitForRoomHasUsedPartOfTheTime() {
        WaybillProducer<String, String> producer = connectedProducer(DEADLINE, ONE_REQUEST, "buffer.memory=100000");
        Fault stall = closeLater(produces().once().holdReply());
        producer.send(record("x".repeat(60_000)));
        stall.awaitHit();
        closeLater(produces().holdRequest());
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(stall::release);

        expiresOnTime(() -> producer.send(record("y".repeat(60_000))));
    }

    @Test
    void whileSendWaitsForMetadata() {
        closeLater(requests(Api.METADATA).holdReply());
        Producer<String, String> producer = producer(DEADLINE, ONE_REQUEST);

        expiresOnTime(() -> producer.send(record("value"))).as(NOT_WRITTEN).afterAttempts(0);
    }

    @Test
    void whileBufferedWithoutMetadata() {
        closeLater(requests(Api.METADATA).holdReply());
        WaybillProducer<String, String> producer = producer(DEADLINE, ONE_REQUEST);

        expiresOnTime(() -> producer.sendAsync(record("value"))).as(NOT_WRITTEN).afterAttempts(0);
    }

    @Test
    void whileWaitingForAProducerId() {
        Producer<String, String> producer = producerWithoutAnId();

        expiresOnTime(() -> producer.send(record("value")))
                .as(NOT_WRITTEN)
                .afterAttempts(0)
                .saying("producer id");
    }

    @Test
    void whileTheLeaderCannotBeReached() {
        Producer<String, String> producer = connectedProducer(DEADLINE, ONE_REQUEST);
        closeLater(kafka.proxy().client(name).refuse()).awaitHit();

        expiresOnTime(() -> producer.send(record("value"))).as(NOT_WRITTEN).afterAttempts(0);
    }

    @Test
    void whenLingeringHasUsedMostOfTheTime() {
        closeLater(produces().holdReply());
        Producer<String, String> producer = producer(DEADLINE, "linger.ms=2000", "request.timeout.ms=1000");

        expiresOnTime(() -> producer.send(record("value")));
    }

    @Test
    void whileBackingOff() {
        Producer<String, String> producer =
                connectedProducer(DEADLINE, ONE_REQUEST, "retry.backoff.ms=20000", "retry.backoff.max.ms=20000");
        closeLater(produces().once().dropRequest());

        expiresOnTime(() -> producer.send(record("value"))).as(UNKNOWN).afterAttempts(1);
    }

    /** The memory of an expired batch must not be reused while the socket still needs it. */
    @Test
    void whileHalfWritten() {
        Producer<String, String> producer = connectedProducer(DEADLINE, ONE_REQUEST);
        Fault stuck = closeLater(produces().once().stopReading());
        String expired = "x".repeat(1_000_000);
        Outcome outcome =
                expiresOnTime(() -> producer.send(record(expired))).failure().outcome();
        assertThat(stuck.hits()).isOne();

        String next = "y".repeat(1_000_000);
        Future<RecordMetadata> future = producer.send(record(next));
        stuck.releaseAndAwaitReplies();
        written(future);
        List<String> stored = stored();
        boolean absent = stored.equals(List.of("first", next));
        assertThat(absent || (outcome == UNKNOWN && stored.equals(List.of("first", expired, next))))
                .as("whether a log of %d records agrees with %s", stored.size(), outcome)
                .isTrue();
    }

    @Test
    void whileAwaitingAReply() {
        Producer<String, String> producer = connectedProducer(DEADLINE, ONE_REQUEST);
        closeLater(produces().holdReply());

        expiresOnTime(() -> producer.send(record("landed"))).as(UNKNOWN);
        assertThat(stored()).containsExactly("first", "landed");
    }

    @Test
    void aRecordDoesNotInheritTheAgeOfTheBatchThatIsOpen() {
        Producer<String, String> producer = producerWithoutAnId();
        Future<?> older = producer.send(record("older"));
        assertThat(older).failsWithin(Duration.ofSeconds(1));

        expiresOnTime(() -> producer.send(record("younger")));
    }

    @Test
    void aTimeoutTooShortForOneRequestIsRefusedNamingAllThreeSettings() {
        assertThatThrownBy(() -> producer("delivery.timeout.ms=1000", "linger.ms=600", "request.timeout.ms=500"))
                .isInstanceOf(KafkaException.class)
                .rootCause()
                .hasMessageContainingAll("delivery.timeout.ms", "linger.ms", "request.timeout.ms");
    }

    @Test
    void flushAndCloseKeepTheirLimitsWhileTheBrokerIsSilent() {
        WaybillProducer<String, String> producer = connectedProducer();
        Fault silence = closeLater(produces().holdReply());
        Future<?> unanswered = producer.send(record("unanswered"));
        silence.awaitHit();

        Stopwatch flush = Stopwatch.start();
        assertThat(producer.flush(Duration.ofMillis(500))).isEqualTo(new FlushReport(1, 0, 0, 1));
        flush.assertAtDeadline(500);
        Stopwatch close = Stopwatch.start();
        producer.close(Duration.ofMillis(500));
        close.assertAtDeadline(500);
        assertFails(unanswered).with(KafkaException.class).as(UNKNOWN);
    }

    @Test
    void flushAndCloseKeepTheirLimitsWhileACallbackIsStuck() {
        WaybillProducer<String, String> producer = connectedProducer();
        CompletableFuture<Boolean> entered = new CompletableFuture<>();
        CompletableFuture<Boolean> unstuck = new CompletableFuture<>();
        closeLater(() -> unstuck.complete(true));
        producer.send(record("stuck"), (metadata, error) -> {
            entered.complete(true);
            unstuck.join();
        });
        resultOf(entered);

        Stopwatch flush = Stopwatch.start();
        producer.flush(Duration.ofMillis(500));
        flush.assertWithin(500);
        Stopwatch close = Stopwatch.start();
        producer.close(Duration.ofMillis(500));
        close.assertWithin(500);
    }

    /** It has the topic's metadata already, which the connections that this breaks could otherwise delay. */
    private Producer<String, String> producerWithoutAnId() {
        closeLater(requests(Api.INIT_PRODUCER_ID).dropRequest());
        Producer<String, String> producer = producer(DEADLINE, ONE_REQUEST, "reconnect.backoff.ms=1");
        producer.partitionsFor(name);
        return producer;
    }

    private static FailureAssert expiresOnTime(Supplier<Future<?>> send) {
        Stopwatch watch = Stopwatch.start();
        Future<?> future = send.get();
        FailureAssert failure = assertFails(future);
        watch.assertAtDeadline(DEADLINE_MS);
        return failure.with(TimeoutException.class);
    }
}
