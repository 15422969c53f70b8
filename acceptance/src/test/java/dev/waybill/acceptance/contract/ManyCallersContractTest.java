package dev.waybill.acceptance.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Test;

/** Callers that block in every way they can: on virtual threads where the JVM has them, else on a pool. */
class ManyCallersContractTest extends Contract {
    private static final int CALLERS = 1000;
    private static final int RECORDS_EACH = 3;

    @Test
    void eachCallersRecordsAreStoredOnceAndInOrder() throws Exception {
        var producer = producer("buffer.memory", 64 << 10, "batch.size", 4096);
        String topic = topic();
        var callers = new ArrayList<Callable<Boolean>>();
        for (int i = 0; i < CALLERS; i++) {
            String key = "caller-" + i;
            callers.add(() -> call(producer, topic, key));
        }

        ExecutorService threads = threads();
        try {
            for (Future<Boolean> caller : threads.invokeAll(callers)) {
                assertThat(caller.get()).as("ran on a virtual thread").isEqualTo(hasVirtualThreads());
            }
        } finally {
            threads.shutdownNow();
        }

        var byCaller = new HashMap<String, String>();
        kafka().read(topic)
                .forEach(record -> byCaller.merge(
                        new String(record.key(), UTF_8), new String(record.value(), UTF_8).trim(), String::concat));
        assertThat(byCaller).hasSize(CALLERS);
        assertThat(byCaller.values()).containsOnly("012");
    }

    private static boolean call(Producer<String, String> producer, String topic, String key) throws Exception {
        var futures = new ArrayList<Future<RecordMetadata>>();
        for (int i = 0; i < RECORDS_EACH; i++) {
            futures.add(producer.send(new ProducerRecord<>(topic, key, i + " ".repeat(200)), new Verdicts()));
        }
        if (key.endsWith("00")) {
            producer.flush();
        }
        for (Future<RecordMetadata> future : futures) {
            future.get();
        }
        return Thread.currentThread().toString().startsWith("VirtualThread");
    }

    private static boolean hasVirtualThreads() {
        return Runtime.version().feature() >= 21;
    }

    /** By reflection, because the tests are compiled for Java 17. */
    private static ExecutorService threads() throws ReflectiveOperationException {
        return hasVirtualThreads()
                ? (ExecutorService) Executors.class
                        .getMethod("newVirtualThreadPerTaskExecutor")
                        .invoke(null)
                : Executors.newFixedThreadPool(200);
    }
}
