package dev.waybill.acceptance.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.ChildJvm;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.delivery.FlushReport;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * The boundary under the optimising compiler, with more threads than the buffer has room for. The virtual ones need a JDK
 * from 21 on: this one, or the one that {@code -Dvirtual.java.home} names.
 */
@Tag("slow")
@Isolated
class ManyThreadsTest extends OnKafka {
    private static final int MAX_BLOCK_MS = 5000;
    private static final int DELIVERY_MS = 6000;

    /** The promise is 100 ms on a machine that lets the threads run, which thousands on two cores do not. */
    private static final int SCHEDULING_MS = 500;

    @Test
    void platformThreadsKeepTheirOrderAndLoseNothing() throws Exception {
        Map<String, Long> figures = run(ChildJvm.java(), "platform", "mixed", 64, 30_000, 20, 1 << 20);

        assertThat(figures.get("written")).isGreaterThan(64 * 30_000 / 2);
    }

    @Test
    void virtualThreadsGetRoomInTurnAndTheirVerdictsOnTime() throws Exception {
        Map<String, Long> figures = run(virtualJava(), "virtual", "send", 10_000, 30, 1000, 32 << 20);

        assertThat(figures.get("longestSendMs")).isLessThan(MAX_BLOCK_MS + SCHEDULING_MS);
        assertThat(figures.get("latestVerdictMs")).isLessThan(DELIVERY_MS + SCHEDULING_MS);
    }

    @Test
    void sendAsyncDoesNotWaitBehindOtherVirtualThreads() throws Exception {
        Map<String, Long> figures = run(virtualJava(), "virtual", "async", 10_000, 100, 20, 32 << 20);

        assertThat(figures.get("longestSendMs")).isLessThan(SCHEDULING_MS);
    }

    private Map<String, Long> run(
            Path java, String threads, String calls, int count, int records, int bytes, int buffer) throws Exception {
        createTopic(4);
        Map<String, Long> figures = ChildJvm.run(
                java,
                "512m",
                Load.class,
                Stream.of(kafka.directBootstrapServers(), name, threads, calls, count, records, bytes, buffer)
                        .map(String::valueOf)
                        .toArray(String[]::new));
        System.out.println(threads + " " + calls + " " + figures);

        int[][] lastByPartitionAndThread = new int[4][count];
        AtomicLong stored = new AtomicLong();
        kafka.read(name, IsolationLevel.READ_UNCOMMITTED, record -> {
            ByteBuffer value = ByteBuffer.wrap(record.value());
            int[] last = lastByPartitionAndThread[record.partition()];
            assertThat(value.getInt(4)).isGreaterThan(last[value.getInt(0)]);
            last[value.getInt(0)] = value.getInt(4);
            stored.incrementAndGet();
        });
        assertThat(figures.get("verdicts")).isEqualTo((long) count * records);
        assertThat(stored.get()).isBetween(figures.get("written"), figures.get("written") + figures.get("unknown"));
        assertThat(figures.get("heldBytes")).isZero();
        return figures;
    }

    private static Path virtualJava() {
        String home = System.getProperty("virtual.java.home");
        Assumptions.assumeTrue(home != null || Runtime.version().feature() >= 21, "There are no virtual threads");
        return home == null ? ChildJvm.java() : Path.of(home, "bin", "java");
    }

    /** Has each thread send its numbered records, and prints what they saw. */
    static final class Load {
        private static final LongAccumulator longestSendNs = new LongAccumulator(Math::max, 0);
        private static final LongAccumulator latestVerdictNs = new LongAccumulator(Math::max, 0);
        private static final LongAdder verdicts = new LongAdder();

        public static void main(String[] arguments) throws Exception {
            WaybillProducer<byte[], byte[]> producer = new WaybillProducer<>(
                    Map.of(
                            "bootstrap.servers",
                            arguments[0],
                            "max.block.ms",
                            MAX_BLOCK_MS,
                            "delivery.timeout.ms",
                            DELIVERY_MS,
                            "request.timeout.ms",
                            MAX_BLOCK_MS,
                            "buffer.memory",
                            arguments[7]),
                    new ByteArraySerializer(),
                    new ByteArraySerializer());
            ExecutorService threads = arguments[2].equals("virtual")
                    ? (ExecutorService) Executors.class
                            .getMethod("newVirtualThreadPerTaskExecutor")
                            .invoke(null)
                    : Executors.newCachedThreadPool();
            for (int i = 0; i < Integer.parseInt(arguments[4]); i++) {
                int thread = i;
                threads.execute(() -> {
                    for (int number = 1; number <= Integer.parseInt(arguments[5]); number++) {
                        byte[] value = ByteBuffer.allocate(Integer.parseInt(arguments[6]))
                                .putInt(thread)
                                .putInt(number)
                                .array();
                        boolean async =
                                arguments[3].equals("async") || (arguments[3].equals("mixed") && number % 3 == 0);
                        send(
                                producer,
                                new ProducerRecord<>(arguments[1], (thread + number / 10) % 4, null, value),
                                async);
                    }
                });
            }
            threads.shutdown();
            assertThat(threads.awaitTermination(3, TimeUnit.MINUTES)).isTrue();
            FlushReport report = producer.flush(PATIENCE);
            producer.close();
            System.out.printf(
                    "written=%d%nunknown=%d%nverdicts=%d%nlongestSendMs=%d%nlatestVerdictMs=%d%nheldBytes=%d%n",
                    report.written(),
                    report.unknown(),
                    verdicts.sum(),
                    longestSendNs.get() / 1_000_000,
                    latestVerdictNs.get() / 1_000_000,
                    producer.health().bufferedBytes());
        }

        private static void send(
                WaybillProducer<byte[], byte[]> producer, ProducerRecord<byte[], byte[]> record, boolean async) {
            long fromNs = System.nanoTime();
            Runnable verdict = () -> {
                latestVerdictNs.accumulate(System.nanoTime() - fromNs);
                verdicts.increment();
            };
            if (async) {
                producer.sendAsync(record).whenComplete((position, error) -> verdict.run());
            } else {
                producer.send(record, (position, error) -> verdict.run());
            }
            longestSendNs.accumulate(System.nanoTime() - fromNs);
        }
    }
}
