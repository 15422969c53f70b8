package dev.waybill.bench.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.WaybillProducer;
import dev.waybill.bench.plan.Corpus;
import dev.waybill.bench.plan.Corpus.Cursor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * One step in the life of a backlog, in a JVM of its own. The arguments are {@code STEP TOPIC CORPUS [key=value...]}.
 * As {@link Driver} does, it starts at a line of standard input and answers with a line of counters.
 */
public final class BacklogDriver {
    /** What one JVM does. All but the last end as a crash does, without closing the spool. */
    public enum Step {
        /** Sends until the spool refuses. */
        FILL,
        /** Sends one record. */
        START,
        /** Sends one record, and waits until the spool is empty. */
        START_AND_DRAIN
    }

    private final String topic;
    private final Cursor cursor;
    private final Map<String, Long> result = new LinkedHashMap<>();
    private final AtomicLong written = new AtomicLong();
    private volatile long lastWrittenNs;
    private volatile boolean refused;

    private BacklogDriver(String topic, Cursor cursor) {
        this.topic = topic;
        this.cursor = cursor;
    }

    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        Step step = Step.valueOf(args[0]);
        BacklogDriver driver =
                new BacklogDriver(args[1], Corpus.read(Path.of(args[2])).cursor(0, 1));
        Map<String, Object> settings =
                Driver.tunings(List.of(args).subList(3, args.length)).get(0);
        if (new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine() == null) {
            return;
        }
        long startNs = System.nanoTime();
        try (WaybillProducer<byte[], byte[]> producer = SpoolClient.open(settings, Driver.folder())) {
            if (step == Step.FILL) {
                driver.fill(producer);
            } else {
                producer.send(driver.next()).get();
                driver.result.put("written", 1L);
                driver.result.put("first_ns", System.nanoTime() - startNs);
            }
            if (step == Step.START_AND_DRAIN) {
                SpoolClient.drain(producer);
                driver.result.put("elapsed_ns", System.nanoTime() - startNs);
            }
            Driver.answer(driver.result);
            if (step != Step.START_AND_DRAIN) {
                Runtime.getRuntime().halt(0);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears each verdict.
    private void fill(WaybillProducer<byte[], byte[]> producer) {
        Callback count = (metadata, error) -> {
            if (error != null) {
                refused = true;
            } else if (written.incrementAndGet() % 1024 == 0) {
                lastWrittenNs = System.nanoTime();
            }
        };
        long startNs = System.nanoTime();
        while (!refused) {
            producer.send(next(), count);
        }
        producer.flush();
        if (!producer.health().spool().orElseThrow().full()) {
            throw new IllegalStateException("A record was refused before the spool was full");
        }
        result.put("written", written.get());
        result.put("elapsed_ns", lastWrittenNs - startNs);
        result.put("payload_bytes", written.get() * (cursor.nextKey().length + cursor.nextValue().length));
    }

    private ProducerRecord<byte[], byte[]> next() {
        return new ProducerRecord<>(topic, cursor.nextKey(), cursor.nextValue());
    }
}
