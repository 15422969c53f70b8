package dev.waybill.acceptance.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.awaitility.Awaitility;

/** One thread's transactions, committed or aborted at random, and what it was told of each. */
final class TransactionLoad {
    private static final int RECORDS = 6;

    enum Fate {
        COMMITTED,
        ABORTED,
        /** The producer died without an answer, so either outcome is allowed, but only for the whole transaction. */
        UNANSWERED
    }

    private final String topic;
    private final Supplier<Producer<String, String>> producers;
    private final Random random;
    private final List<Fate> fates = new ArrayList<>();
    private final List<String> deaths = new ArrayList<>();

    TransactionLoad(String topic, Supplier<Producer<String, String>> producers, long seed) {
        this.topic = topic;
        this.producers = producers;
        this.random = new Random(seed);
    }

    /** Runs as an application should: it repeats a call that timed out, and replaces a producer that cannot abort. */
    void run(BooleanSupplier goOn) {
        while (goOn.getAsBoolean()) {
            try (Producer<String, String> producer = producers.get()) {
                untilAnswered(producer::initTransactions);
                while (goOn.getAsBoolean()) {
                    transact(producer);
                }
            } catch (KafkaException fatal) {
                deaths.add(fatal + ", caused by " + fatal.getCause());
            }
        }
        // A successor settles whatever the last producer may have left open.
        try (Producer<String, String> successor = producers.get()) {
            untilAnswered(successor::initTransactions);
        }
    }

    /** Asserts that consumers see each transaction whole or not at all, as its producer was told, and in order. */
    Map<Fate, Long> reconcile(Sandbox kafka) {
        int[] visible = new int[fates.size()];
        Map<Integer, Integer> latest = new HashMap<>();
        kafka.read(topic, IsolationLevel.READ_COMMITTED, record -> {
            int number = Integer.parseInt(new String(record.value(), UTF_8));
            assertThat(number)
                    .as("the record at %d-%d", record.partition(), record.offset())
                    .isGreaterThan(latest.getOrDefault(record.partition(), -1));
            latest.put(record.partition(), number);
            visible[number / RECORDS]++;
        });
        for (int i = 0; i < visible.length; i++) {
            List<Integer> allowed = switch (fates.get(i)) {
                case COMMITTED -> List.of(RECORDS);
                case ABORTED -> List.of(0);
                case UNANSWERED -> List.of(0, RECORDS);
            };
            assertThat(visible[i])
                    .as("visible records of transaction %d, %s", i, fates.get(i))
                    .isIn(allowed);
        }
        return fates.stream().collect(groupingBy(fate -> fate, TreeMap::new, counting()));
    }

    /** The errors that cost a producer its life. */
    List<String> deaths() {
        return deaths;
    }

    private void transact(Producer<String, String> producer) {
        int index = fates.size();
        fates.add(Fate.ABORTED);
        producer.beginTransaction();
        try {
            for (int i = 0; i < RECORDS; i++) {
                producer.send(new ProducerRecord<>(topic, i % 3, null, Integer.toString(index * RECORDS + i)));
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(30)));
            }
            if (random.nextInt(4) > 0) {
                fates.set(index, Fate.UNANSWERED);
                untilAnswered(producer::commitTransaction);
                fates.set(index, Fate.COMMITTED);
                return;
            }
        } catch (KafkaException abortable) {
            // If it was fatal after all, the abort will say so.
        }
        untilAnswered(producer::abortTransaction);
        fates.set(index, Fate.ABORTED);
    }

    private static void untilAnswered(Runnable call) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(3))
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .ignoreException(TimeoutException.class)
                .untilAsserted(call::run);
    }
}
