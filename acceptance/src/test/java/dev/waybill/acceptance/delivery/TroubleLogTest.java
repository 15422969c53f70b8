package dev.waybill.acceptance.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.LogCapture;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Stopwatch;
import dev.waybill.delivery.Health;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Trouble is never silent, even if nobody reads a future. */
@Tag(Stopwatch.TIMED)
class TroubleLogTest extends OnKafka {
    private final LogCapture log = closeLater(LogCapture.start());

    @Test
    void aStallIsLoggedWithItsReasonAndItsEndOnce() {
        createTopic(1);
        WaybillProducer<String, String> producer = connectedProducer();
        Fault outage = closeLater(produces().holdRequest());
        Stopwatch watch = Stopwatch.start();
        Future<RecordMetadata> future = producer.send(record(0, "waits"));

        await().until(() -> !log.warnings("Stalled: " + name + "-0").isEmpty());
        watch.assertWithin(3000);
        outage.release();
        written(future);
        await().until(() -> !log.warnings("No longer waiting: " + name + "-0").isEmpty());
        producer.close();

        assertThat(log.warnings("Stalled: " + name + "-0"))
                .singleElement()
                .asString()
                .contains("broker 1");
        assertThat(log.warnings("No longer waiting: " + name)).hasSize(1);
    }

    @Test
    void recordsThatExpireUnobservedAreLoggedAsACountWithTheirCause() {
        WaybillProducer<String, String> producer =
                producer("waybill.create.topics=false", "delivery.timeout.ms=3000", "request.timeout.ms=3000");

        numbered(500, 10).forEach(value -> producer.sendAsync(record(value)));
        producer.close();

        List<String> lines = log.warnings(name + "] ").stream()
                .filter(line -> line.contains("failed as"))
                .toList();
        assertThat(lines)
                .hasSizeLessThan(4)
                .allSatisfy(line -> assertThat(line).contains("NOT_WRITTEN", "unknown topic " + name));
        assertThat(lines.stream()
                        .mapToInt(line -> Integer.parseInt(line.split(" ", 4)[2]))
                        .sum())
                .isEqualTo(500);
        assertThat(log.warnings("Stalled: topic " + name)).hasSize(1);
    }

    @Test
    void aStuckCallbackIsLoggedWithItsStack() {
        createTopic(1);
        WaybillProducer<String, String> producer = producer();
        CompletableFuture<Void> frameworksOwn = new CompletableFuture<>();
        closeLater(() -> frameworksOwn.complete(null));

        producer.send(record("value"), (position, error) -> frameworksOwn.join());

        String warning = await().until(() -> log.warnings(name + "] The callbacks of"), lines -> !lines.isEmpty())
                .get(0);
        assertThat(warning).contains("CompletableFuture.join", "aStuckCallbackIsLoggedWithItsStack");
        frameworksOwn.complete(null);
        await().until(() ->
                !log.warnings(name + "] The callback thread has moved on").isEmpty());
    }

    @Test
    void healthOfAnIdleProducerShowsThatTheClusterDoesNotAnswer() {
        WaybillProducer<String, String> producer = producer("enable.idempotence=false");
        Fault outage = closeLater(requests(Api.METADATA).holdRequest());

        Health health = await().until(producer::health, now -> !now.stalls().isEmpty());

        assertThat(health.bufferedRecords()).isZero();
        assertThat(health.stalls()).singleElement().satisfies(stall -> {
            assertThat(stall.topic()).isEmpty();
            assertThat(stall.reason()).contains("an answer from the cluster", "127.0.0.1");
        });
        outage.release();
        await().until(() -> producer.health().stalls().isEmpty());
    }
}
