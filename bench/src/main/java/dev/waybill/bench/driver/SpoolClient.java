package dev.waybill.bench.driver;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.FlushReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Waybill with a spool. A record completes when it is on disk, and a run ends when all are in Kafka. */
final class SpoolClient extends ProducerClient {
    private final WaybillProducer<byte[], byte[]> producer;

    SpoolClient(WaybillProducer<byte[], byte[]> producer, Job job) {
        super(producer, job);
        this.producer = producer;
    }

    /** A producer whose spool is in this folder. */
    static WaybillProducer<byte[], byte[]> open(Map<String, Object> settings, Path folder) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("waybill.spool.dir", folder.toString());
        return new WaybillProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Waits until the spool is empty. The harness has the time limit. */
    static void drain(WaybillProducer<?, ?> producer) {
        FlushReport report = producer.drain(Duration.ofHours(1));
        if (report.pending() > 0) {
            throw new IllegalStateException("The spool did not drain: " + report);
        }
    }

    @Override
    public void flush() {
        drain(producer);
    }
}
