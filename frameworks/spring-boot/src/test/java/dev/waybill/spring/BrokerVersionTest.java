package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Boot's BOM chooses the version of every Kafka jar on the class path, the broker's included. */
@Timeout(120)
class BrokerVersionTest {
    @Test
    void theSandboxRunsItsOwnRelease() throws IOException {
        try (Sandbox kafka = Sandbox.builder()
                .addJvmOptions("-Dorg.slf4j.simpleLogger.log.org.apache.kafka.common.utils=info")
                .start()) {
            assertThat(Files.readString(kafka.logFile(1))).contains("Kafka version: 4.4.0");
        }
    }
}
