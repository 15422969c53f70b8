package dev.waybill.agent.frameworks;

import static dev.waybill.agent.support.SharedKafka.KAFKA;
import static dev.waybill.agent.support.SharedKafka.newTopic;
import static dev.waybill.agent.support.SharedKafka.numbers;
import static dev.waybill.agent.support.SharedKafka.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.agent.support.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkIT {
    @Test
    void theBatchAndStreamingSinksRunOnWaybill(@TempDir Path folder) throws Exception {
        List<String> lines = numbers(5000);
        Files.write(Files.createDirectory(folder.resolve("input")).resolve("lines.txt"), lines);
        List<String> options = ChildJvm.shortRun(Apps.AGENT_FLAG);
        // What spark-submit opens.
        for (String name : List.of("java.lang", "java.lang.invoke", "java.nio", "sun.nio.ch", "sun.util.calendar")) {
            options.add("--add-opens=java.base/" + name + "=ALL-UNNAMED");
        }

        ChildJvm spark = ChildJvm.start(
                        "spark",
                        options,
                        Apps.classPath("spark"),
                        "dev.waybill.agent.apps.spark.SparkSink",
                        KAFKA.bootstrapServers(),
                        folder,
                        newTopic("spark-batch"),
                        newTopic("spark-stream"))
                .finish();

        assertThat(values("spark-batch")).isEqualTo(lines);
        assertThat(values("spark-stream")).isEqualTo(lines);
        assertThat(spark.agentLog())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("INFO Took over producer 'batch'"),
                        line -> assertThat(line).startsWith("INFO Took over producer 'stream'"));
    }
}
