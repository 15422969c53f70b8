package dev.waybill.acceptance.stress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.Audit;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Workers;
import dev.waybill.delivery.Health;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many threads on one producer with little memory, judged record by record against the topic. */
@Isolated("It fills the processors and the heap")
class ContentionTest extends OnKafka {
    private static final int THREADS = 8;

    private final Audit audit = new Audit(name);

    @BeforeEach
    void createTopic() {
        createTopic(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "lz4"})
    void everyThreadsRecordsArriveOnceAndInOrder(String codec) throws Exception {
        WaybillProducer<String, String> producer = producer("buffer.memory=300000", "compression.type=" + codec);
        Workers.start(THREADS, worker -> {
                    for (int i = 1; i <= 5000; i++) {
                        Future<RecordMetadata> latest = audit.send(producer);
                        if (i % 1000 == worker) {
                            producer.flush();
                            assertThat(latest).isDone();
                        }
                    }
                })
                .join();

        assertThat(audit.reconcile(kafka)).isEqualTo(Map.of(Audit.Verdict.WRITTEN, THREADS * 5000L));
        assertAllMemoryReturns(producer);
    }

    @Test
    void sendAndSendAsyncKeepOneOrderWhileMetadataArrives() throws Exception {
        for (int round = 0; round < 10; round++) {
            WaybillProducer<String, String> producer = producer("buffer.memory=300000");
            Workers.start(THREADS, worker -> {
                        for (int i = 1; i <= 300; i++) {
                            if (i % (50 + worker * 30) == 0) {
                                audit.send(producer);
                            } else {
                                audit.sendAsync(producer);
                            }
                        }
                    })
                    .join();
            assertAllMemoryReturns(producer);
            producer.close();
        }
        assertThat(audit.reconcile(kafka))
                .containsKey(Audit.Verdict.WRITTEN)
                .doesNotContainKey(Audit.Verdict.FAILED_UNKNOWN);
    }

    @Test
    void anInterruptedSendThrowsKeepsTheFlagAndWritesNothing() throws Exception {
        WaybillProducer<String, String> producer = producer("buffer.memory=50000");
        Workers workers = Workers.start(THREADS, worker -> {
            for (int i = 1; i <= 2000; i++) {
                try {
                    audit.send(producer);
                    if (i % 500 == 0) {
                        producer.flush();
                    }
                } catch (InterruptException e) {
                    assertThat(Thread.interrupted()).isTrue();
                }
            }
        });
        Random random = new Random(5);
        while (!workers.areDone()) {
            workers.interrupt(random.nextInt(THREADS));
            LockSupport.parkNanos(500_000);
        }
        workers.join();

        assertThat(audit.reconcile(kafka)).containsOnlyKeys(Audit.Verdict.WRITTEN, Audit.Verdict.SEND_THREW);
        assertAllMemoryReturns(producer);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 60_000})
    void closeRacingSendLeavesNoRecordWithoutATrueVerdict(int limitMs) throws Exception {
        for (int round = 0; round < 15; round++) {
            WaybillProducer<String, String> producer = producer("buffer.memory=100000");
            CountDownLatch underWay = new CountDownLatch(round * round * 5);
            Workers workers = Workers.start(4, worker -> {
                Throwable refusal = catchThrowable(() -> {
                    while (true) {
                        audit.send(producer);
                        if (worker == 0) {
                            audit.sendAsync(producer);
                        }
                        underWay.countDown();
                    }
                });
                assertThat(refusal).isInstanceOfAny(IllegalStateException.class, KafkaException.class);
            });
            underWay.await();
            Workers.start(2, closer -> producer.close(Duration.ofMillis(limitMs)))
                    .join();
            workers.join();
        }

        Map<Audit.Verdict, Long> verdicts = audit.reconcile(kafka);
        assertThat(verdicts).containsKeys(Audit.Verdict.WRITTEN, Audit.Verdict.SEND_THREW);
        if (limitMs == 60_000) {
            assertThat(verdicts).doesNotContainKey(Audit.Verdict.FAILED_UNKNOWN);
        }
    }

    @Test
    void callbacksThatThrowOrInterruptCostNoOtherRecordItsVerdict() throws Exception {
        WaybillProducer<String, String> producer = producer("buffer.memory=100000");
        Workers.start(4, worker -> {
                    for (int i = 0; i < 1000; i++) {
                        Audit.Entry entry = audit.next();
                        int turn = i;
                        producer.send(record(entry.value()), (metadata, error) -> {
                            entry.onCompletion(metadata, error);
                            misbehave(turn);
                        });
                    }
                })
                .join();

        assertThat(audit.reconcile(kafka)).isEqualTo(Map.of(Audit.Verdict.WRITTEN, 4000L));
        assertAllMemoryReturns(producer);
    }

    @Test
    void serializersThatThrowFailOnlyTheirOwnRecords() throws Exception {
        WaybillProducer<String, String> producer = producer((topic, text) -> {
            if (text != null && text.contains("7 from")) {
                throw new SerializationException("unlucky");
            }
            return text == null ? null : text.getBytes(UTF_8);
        });
        Workers.start(4, worker -> {
                    for (int i = 0; i < 1000; i++) {
                        try {
                            audit.send(producer);
                        } catch (SerializationException e) {
                            assertThat(e).hasMessage("unlucky");
                        }
                    }
                })
                .join();

        assertThat(audit.reconcile(kafka))
                .isEqualTo(Map.of(Audit.Verdict.WRITTEN, 3600L, Audit.Verdict.SEND_THREW, 400L));
        assertAllMemoryReturns(producer);
    }

    private static void misbehave(int turn) {
        switch (turn % 250) {
            case 1 -> throw new IllegalStateException("from a callback");
            case 2 -> throw new StackOverflowError("from a callback");
            case 3 -> throw new OutOfMemoryError("from a callback");
            case 4 -> Thread.currentThread().interrupt();
            default -> {}
        }
    }

    private static void assertAllMemoryReturns(WaybillProducer<?, ?> producer) {
        assertThat(producer.flush(PATIENCE).pending()).isZero();
        await().untilAsserted(() -> assertThat(producer.health()).isEqualTo(new Health(0, 0, List.of())));
    }
}
