package dev.waybill.bench.driver;

import dev.waybill.bench.plan.SendPattern;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Measures runs. Each starts and ends with an empty producer, so its costs belong to exactly its records. */
final class Runner implements Closeable {
    private final Client client;
    private final Completions completions;
    private final long memoryBefore;

    /** Platform threads outlive each run, because the JVM forgets what a thread allocated when it ends. */
    private final ExecutorService senders;

    private volatile boolean running;

    Runner(Client client, Completions completions, long memoryBefore) throws ReflectiveOperationException {
        this.client = client;
        this.completions = completions;
        this.memoryBefore = memoryBefore;
        // By reflection, since this is compiled for Java 17.
        this.senders = Boolean.getBoolean(Driver.VIRTUAL_THREADS)
                ? (ExecutorService) Executors.class
                        .getMethod("newVirtualThreadPerTaskExecutor")
                        .invoke(null)
                : Executors.newFixedThreadPool(client.threads());
    }

    /** Sends for this long, then flushes. To measure the memory spoils the run's other figures. */
    Map<String, Long> run(SendPattern pattern, long millis, boolean withMemory)
            throws InterruptedException, ExecutionException {
        Map<String, Long> result = new LinkedHashMap<>();
        Meter meter = new Meter();
        List<Future<Long>> counts = start(pattern);
        Thread.sleep(millis);
        if (withMemory) {
            result.put("loaded_bytes", Meter.liveBytes() - memoryBefore);
        }
        result.put("sent", stop(counts));
        client.flush();
        meter.readTo(result);
        completions.drainTo(result);
        client.newlyStored().ifPresent(records -> result.put("stored", records));
        if (withMemory) {
            result.put("resting_bytes", Meter.liveBytes() - memoryBefore);
        }
        return result;
    }

    private List<Future<Long>> start(SendPattern pattern) {
        running = true;
        return IntStream.range(0, client.threads())
                .mapToObj(thread -> senders.submit(() -> client.send(thread, pattern, () -> running)))
                .toList();
    }

    private long stop(List<Future<Long>> counts) throws InterruptedException, ExecutionException {
        running = false;
        long sent = 0;
        for (Future<Long> count : counts) {
            sent += count.get();
        }
        return sent;
    }

    @Override
    public void close() throws IOException {
        senders.shutdownNow();
        client.close();
    }
}
