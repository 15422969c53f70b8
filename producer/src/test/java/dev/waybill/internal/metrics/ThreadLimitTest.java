package dev.waybill.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.engine.telemetry.TelemetrySender;
import dev.waybill.internal.metrics.telemetry.ClientTelemetry;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.wire.GetTelemetrySubscriptions.Subscription;
import dev.waybill.internal.wire.PushTelemetry.Payload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The network thread starts threads for metrics, and goes on if the system has none to give. */
class ThreadLimitTest {
    /** Where it is set, no thread can be made. */
    private static final ThreadLocal<Boolean> AT_THE_LIMIT = new InheritableThreadLocal<>() {
        @Override
        protected Boolean childValue(Boolean parents) {
            throw new OutOfMemoryError("unable to create native thread");
        }
    };

    private final ProducerConfig config = Configs.parse(
            Map.of("bootstrap.servers", "127.0.0.1:9092", "metric.reporters", ""),
            new StringSerializer(),
            new StringSerializer());

    @AutoClose
    private final ProducerMetrics metrics = new ProducerMetrics(config, "limited");

    @Test
    void aNewTopicsMetricsWaitForTheNextReader() {
        assertThat(metrics.all()).isNotEmpty();

        atTheLimit(() -> metrics.batchSent("prices", 1, 10, 10, 10, 0));

        assertThat(metrics.all().keySet()).anyMatch(name -> name.tags().containsValue("prices"));
    }

    @Test
    void aPushIsEmpty() {
        var telemetry = ClientTelemetry.start(config, metrics, new TelemetrySender(null, null));
        var pushed = new ArrayList<Payload>();

        atTheLimit(
                () -> telemetry.collect(new Subscription(1, List.of(), 1000, 1000, true, List.of("*")), pushed::add));

        assertThat(pushed).singleElement().matches(payload -> !payload.metrics().hasRemaining());
    }

    private static void atTheLimit(Runnable networkThreadsWork) {
        AT_THE_LIMIT.set(true);
        try {
            networkThreadsWork.run();
        } finally {
            AT_THE_LIMIT.remove();
        }
    }
}
