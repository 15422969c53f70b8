package dev.waybill.examples;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.DeliveryFailure;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends a source of any length in order without ever blocking a thread, as an event loop must. */
public final class BackPressure {
    private final WaybillProducer<String, String> producer;
    private final Iterator<ProducerRecord<String, String>> source;
    private final CompletableFuture<Void> drained = new CompletableFuture<>();

    private BackPressure(WaybillProducer<String, String> producer, Iterator<ProducerRecord<String, String>> source) {
        this.producer = producer;
        this.source = source;
    }

    public static void main(String[] args) {
        // The buffer is tiny, so that it fills.
        Map<String, Object> config = Map.of("bootstrap.servers", args[0], "buffer.memory", 128 * 1024);
        Iterator<ProducerRecord<String, String>> readings = IntStream.range(0, 10_000)
                .mapToObj(i -> new ProducerRecord<>(args[1], "sensor-1", "reading " + i))
                .iterator();
        try (WaybillProducer<String, String> producer =
                new WaybillProducer<>(config, new StringSerializer(), new StringSerializer())) {
            BackPressure pump = new BackPressure(producer, readings);
            pump.pump();
            pump.drained.join(); // Only because main must not end yet. Closing then waits for the verdicts.
        }
    }

    private void pump() {
        while (source.hasNext()) {
            if (!offer(source.next())) {
                return;
            }
        }
        drained.complete(null);
    }

    /** Returns false if there is no room. The record is then offered again once there is, and the pump restarts. */
    @SuppressWarnings("FutureReturnValueIgnored") // The stages made here handle their own failures.
    private boolean offer(ProducerRecord<String, String> record) {
        CompletableFuture<RecordMetadata> verdict = producer.sendAsync(record);
        Optional<CompletionStage<Void>> room = roomAwaitedBy(verdict);
        if (room.isEmpty()) {
            verdict.whenComplete((metadata, error) -> {
                if (error != null) {
                    System.err.println(record.value() + " failed: " + error);
                }
            });
            return true;
        }
        room.get().thenRun(() -> resumeWith(record));
        return false;
    }

    /** A record that finds no room has already failed when sendAsync returns. */
    private static Optional<CompletionStage<Void>> roomAwaitedBy(CompletableFuture<RecordMetadata> verdict) {
        return verdict.handle((metadata, error) -> DeliveryFailure.of(error))
                .getNow(Optional.empty())
                .flatMap(DeliveryFailure::whenRoom);
    }

    private void resumeWith(ProducerRecord<String, String> record) {
        try {
            if (offer(record)) {
                pump();
            }
        } catch (RuntimeException sourceFailed) {
            drained.completeExceptionally(sourceFailed);
        }
    }
}
