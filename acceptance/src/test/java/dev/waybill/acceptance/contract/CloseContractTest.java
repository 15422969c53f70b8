package dev.waybill.acceptance.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try") // A fault acts for the length of its block without being named in it.
class CloseContractTest extends Contract {
    @Test
    void closeDeliversWhatLingersAndMayBeRepeated() {
        var producer = producer("linger.ms", LONG_LINGER_MS);
        var verdicts = new Verdicts();
        producer.send(record("a"), verdicts);

        producer.close();
        producer.close();

        assertThat(verdicts.only().exception()).isNull();
        assertThat(stored()).containsExactly("a");
    }

    @Test
    void closeFailsWhatIsLeftAtItsDeadline() {
        var producer = producer();
        try (Fault held = requests(Api.PRODUCE).holdReply()) {
            Future<RecordMetadata> future = producer.send(record("a"));
            held.awaitHit();

            producer.close(Duration.ofMillis(50));

            assertThat(failureOf(future)).isExactlyInstanceOf(KafkaException.class);
        }
    }

    @Test
    void aNegativeLimitIsRefusedAndLeavesTheProducerOpen() throws Exception {
        var producer = producer();

        assertThatIllegalArgumentException().isThrownBy(() -> producer.close(Duration.ofMillis(-1)));
        assertThat(producer.send(record("a")).get().offset()).isZero();
    }

    @Test
    void theLongestLimitMeansNoLimit() {
        var producer = producer("linger.ms", LONG_LINGER_MS);
        producer.send(record("a"));

        producer.close(Duration.ofMillis(Long.MAX_VALUE));

        assertThat(stored()).containsExactly("a");
    }

    @Test
    void closeInACallbackDoesNotWaitForItself() throws Exception {
        var producer = producer();

        producer.send(record("a"), (metadata, e) -> producer.close()).get();

        assertThatIllegalStateException().isThrownBy(() -> producer.send(record("b")));
    }

    @Test
    void anInterruptForcesTheClose() {
        var producer = producer();
        try (Fault held = requests(Api.PRODUCE).holdReply()) {
            Future<RecordMetadata> future = producer.send(record("a"));
            held.awaitHit();
            Thread.currentThread().interrupt();

            assertThatThrownBy(producer::close).isInstanceOf(InterruptException.class);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(failureOf(future)).isInstanceOf(KafkaException.class);
        }
    }

    @Test
    void closeWakesASenderThatWaitsForMetadata() throws Exception {
        var record = record("a");
        try (Fault unused = requests(Api.METADATA).holdRequest()) {
            var producer = producer();

            assertThat(closeWhileSending(producer, record)).isExactlyInstanceOf(KafkaException.class);
        }
    }

    @Test
    void closeWakesASenderThatWaitsForRoom() throws Exception {
        var producer = producer("buffer.memory", 100_000);
        try (Fault unused = requests(Api.PRODUCE).holdReply()) {
            producer.send(record("x".repeat(60_000)));

            assertThat(closeWhileSending(producer, record("x".repeat(60_000))))
                    .isExactlyInstanceOf(KafkaException.class);
        }
    }

    @Test
    void closeEndsTheProducersThreads() throws Exception {
        var producer = producer("metric.reporters", "");
        producer.send(record("a"), new Verdicts()).get();
        assertThat(ownThreads()).isNotEmpty().allMatch(Thread::isDaemon);

        producer.close();

        eventually().until(() -> ownThreads().isEmpty());
    }

    private List<Thread> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().contains(clientId))
                .toList();
    }

    private static Throwable closeWhileSending(Producer<String, String> producer, ProducerRecord<String, String> record)
            throws Exception {
        var thrown = new CompletableFuture<Throwable>();
        var sender = new Thread(() -> thrown.complete(catchThrowable(() -> producer.send(record))));
        sender.start();
        eventually().until(() -> sender.getState() == Thread.State.TIMED_WAITING);
        producer.close(Duration.ZERO);
        return thrown.get();
    }
}
