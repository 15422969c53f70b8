package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.sandbox.Sandbox;
import dev.waybill.sandbox.SandboxExtension;
import dev.waybill.sandbox.TestTopic;
import io.micrometer.core.instrument.MeterRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@Timeout(120)
@ExtendWith(SandboxExtension.class)
class ActuatorTest {
    @Test
    void theHealthEndpointAndTheMetersShowWaybill(Sandbox kafka, @TestTopic String topic) {
        try (var app = BootApp.withText(kafka.bootstrapServers(), "spring.jmx.enabled=true")) {
            app.template().send(topic, "a").join();
            app.template().flush();

            assertThat(app.evaluate("healthEndpoint", "healthForPath('waybill').status.code"))
                    .isEqualTo("UP");
            assertThat(app.context
                            .getBean(MeterRegistry.class)
                            .get("kafka.producer.record.written.total")
                            .functionCounter()
                            .count())
                    .isOne();
        }
    }
}
