package dev.waybill.acceptance.stress;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Workers;
import dev.waybill.sandbox.Fault;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** What happens to the producer's own threads does not leave a record or a caller hanging. */
class OwnThreadsTest extends OnKafka {
    @BeforeEach
    void createTopic() {
        createTopic(1);
    }

    @Test
    void strayInterruptsChangeNothing() {
        Producer<String, String> producer = connectedProducer("compression.type=gzip");
        for (String value : numbered(50, 1)) {
            Future<RecordMetadata> future = producer.send(record(value), (metadata, error) -> {});
            ownThreads().forEach(Thread::interrupt);
            written(future);
        }
        assertThat(stored()).hasSize(51);
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_19)
    @SuppressWarnings({"deprecation", "removal"}) // Only Thread.stop can kill a thread from outside, until Java 20.
    void ifTheNetworkThreadDiesEveryRecordGetsAVerdictAndLaterCallsTheCause() throws Exception {
        WaybillProducer<String, String> producer = connectedProducer("max.in.flight.requests.per.connection=1");
        Fault silence = closeLater(produces().holdReply());
        Future<?> landed = producer.send(record("landed"));
        silence.awaitHit();
        Future<?> buffered = producer.sendAsync(record("buffered"));
        Workers flushing = Workers.start(1, worker -> producer.flush());

        ownThreads().filter(thread -> thread.getName().contains("network")).forEach(Thread::stop);

        assertFails(landed).as(UNKNOWN).saying("ThreadDeath");
        assertFails(buffered).saying("ThreadDeath");
        flushing.join();
        assertThatThrownBy(() -> producer.send(record("later"))).hasRootCauseInstanceOf(ThreadDeath.class);
        producer.close();
        assertThat(ownThreads()).isEmpty();
        assertThat(stored()).containsExactly("first", "landed");
    }

    private Stream<Thread> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("waybill")
                        && thread.getName().endsWith(name));
    }
}
