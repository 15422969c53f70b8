package dev.waybill.agent.frameworks;

import static dev.waybill.agent.support.SharedKafka.KAFKA;
import static dev.waybill.agent.support.SharedKafka.newTopic;
import static dev.waybill.agent.support.SharedKafka.numbers;
import static dev.waybill.agent.support.SharedKafka.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.agent.support.ChildJvm;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlinkIT {
    @Test
    void theAtLeastOnceSinkIsTakenOverAndTheExactlyOnceSinkIsLeft() throws Exception {
        ChildJvm flink = ChildJvm.start(
                        "flink",
                        ChildJvm.shortRun(Apps.AGENT_FLAG),
                        Apps.classPath("flink"),
                        "dev.waybill.agent.apps.flink.FlinkSinks",
                        KAFKA.bootstrapServers(),
                        5000,
                        newTopic("flink-at-least-once"),
                        newTopic("flink-exactly-once"))
                .finish();

        assertThat(values("flink-at-least-once")).isEqualTo(numbers(5000));
        assertThat(values("flink-exactly-once")).isEqualTo(numbers(5000));
        assertThat(flink.agentLog())
                .filteredOn(line -> line.contains("'flink-at-least-once"))
                .singleElement()
                .asString()
                .startsWith("INFO Took over");
        assertThat(flink.agentLog())
                .filteredOn(line -> line.contains("'flink-exactly-once"))
                .isNotEmpty()
                .allMatch(line -> line.startsWith("WARN Left") && line.contains("Flink's exactly-once sink"));
    }

    @Test
    void theShadedClientOfTheSqlConnectorIsLeftAndToldThatItHasNoSpool(@TempDir Path spool) throws Exception {
        ChildJvm app = ChildJvm.start(
                        "shaded",
                        ChildJvm.shortRun(Apps.AGENT_FLAG),
                        ChildJvm.classPath(Apps.classPath("flink"), Apps.copied("flink", "flink-sql-connector-kafka")),
                        "dev.waybill.agent.apps.flink.ShadedClient",
                        KAFKA.bootstrapServers(),
                        newTopic("shaded"),
                        spool)
                .finish();

        assertThat(values("shaded")).containsExactly("shaded");
        assertThat(app.agentLog())
                .singleElement()
                .asString()
                .contains("ERROR Left", "is shaded, as org.apache.flink.kafka.shaded.", "IT HAS NO SPOOL");
    }
}
