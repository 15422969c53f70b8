package dev.waybill.acceptance.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.delivery.SpoolListener;
import dev.waybill.delivery.SpoolStatus;
import dev.waybill.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.io.TempDir;

/** A test with a spool folder of its own. */
abstract class WithSpool extends OnKafka {
    /** Nothing listens there. */
    static final String NO_KAFKA = "bootstrap.servers=127.0.0.1:1";

    @TempDir
    Path dir;

    WithSpool() {}

    WithSpool(Sandbox kafka) {
        super(kafka);
    }

    final WaybillProducer<String, String> spooling(String... settings) {
        return spooling(new SpoolListener() {}, settings);
    }

    final WaybillProducer<String, String> spooling(SpoolListener listener, String... settings) {
        Map<String, Object> all = settings(settings);
        all.put("waybill.spool.dir", dir.toString());
        all.put("waybill.spool.listener", listener);
        var producer = new WaybillProducer<>(all, new StringSerializer(), new StringSerializer());
        closeLater(() -> producer.close(Duration.ofSeconds(1)));
        return producer;
    }

    /** Leaves records in the spool, as a producer does that never reaches Kafka. */
    final void leaveBehind(List<ProducerRecord<String, String>> records) {
        try (var producer = spooling(NO_KAFKA)) {
            records.stream().map(producer::send).toList().forEach(OnKafka::written);
        }
    }

    final SpoolStatus.Topic status(WaybillProducer<?, ?> producer) {
        return producer.health().spool().orElseThrow().topics().stream()
                .filter(topic -> topic.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    final void awaitWaitingFor(WaybillProducer<?, ?> producer, String reason) {
        await().untilAsserted(() ->
                assertThat(status(producer).waitingFor().orElse("")).contains(reason));
    }

    final List<ProducerRecord<String, String>> records(List<String> values) {
        return values.stream().map(value -> record(value)).toList();
    }
}
