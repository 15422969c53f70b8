package dev.waybill.agent;

import static dev.waybill.agent.support.SharedKafka.KAFKA;
import static dev.waybill.agent.support.SharedKafka.newTopic;
import static dev.waybill.agent.support.SharedKafka.numbers;
import static dev.waybill.agent.support.SharedKafka.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.agent.apps.Logging;
import dev.waybill.agent.apps.UnguardedAppender;
import dev.waybill.agent.support.ChildJvm;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Appenders that write to Kafka through a producer which has log lines of its own. */
class LogAppendersIT {
    @Test
    void log4jSendsTheApplicationsLinesAndNoneOfWaybills() throws Exception {
        String topic = newTopicThatDrawsAWarning("log4j");

        ChildJvm app = logWithLog4j(KAFKA.bootstrapServers(), topic, "waybill.create.topics", "false", 0, 200);

        assertThat(app.agentLog()).singleElement().asString().startsWith("INFO Took over producer 'appender'");
        assertThat(values(topic)).isEqualTo(numbers(200));
        assertThat(app.output())
                .containsPattern("WARN org.apache.kafka.clients.producer.waybill.* .*min.insync.replicas");
    }

    @Test
    void withASpoolLinesOutliveAnOutageAndACrash(@TempDir Path spool) throws Exception {
        String topic = newTopic("log4j-spool");
        String nothingListens = "127.0.0.1:1";

        logWithLog4j(nothingListens, topic, "waybill.spool.dir", spool, 0, 100, "crash");
        assertThat(values(topic)).isEmpty();
        logWithLog4j(KAFKA.bootstrapServers(), topic, "waybill.spool.dir", spool, 100, 200);

        assertThat(values(topic)).isEqualTo(numbers(200));
    }

    @Test
    void anAppenderWithoutAGuardCanSendAWarningOfTheNetworkThread() throws Exception {
        ChildJvm.start(
                        "unguarded",
                        ChildJvm.shortRun(Jars.AGENT_FLAG, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"),
                        ChildJvm.classPath(Jars.APPS, Jars.KAFKA_CLIENTS, Jars.SLF4J),
                        UnguardedAppender.class.getName(),
                        KAFKA.bootstrapServers(),
                        newTopic("unguarded"),
                        newTopicThatDrawsAWarning("under-replicated"))
                .finish();

        assertThat(values("unguarded")).singleElement().asString().contains("under-replicated", "min.insync.replicas");
    }

    private static String newTopicThatDrawsAWarning(String name) {
        KAFKA.createTopic(name, 1, 1, Map.of("min.insync.replicas", "2"));
        return name;
    }

    private static ChildJvm logWithLog4j(String servers, String topic, String key, Object value, Object... arguments)
            throws Exception {
        return ChildJvm.start(
                        topic + "-" + arguments[0],
                        ChildJvm.shortRun(
                                Jars.AGENT_FLAG,
                                "-Dlog4j2.configurationFile=log4j2-kafka.xml",
                                "-Dservers=" + servers,
                                "-Dtopic=" + topic,
                                "-Dkey=" + key,
                                "-Dvalue=" + value),
                        ChildJvm.classPath(
                                Jars.APPS,
                                Jars.KAFKA_CLIENTS,
                                Jars.SLF4J_API,
                                Jars.copied("log4j-slf4j-impl"),
                                Jars.copied("log4j-api"),
                                Jars.copied("log4j-core")),
                        Logging.class.getName(),
                        arguments)
                .finish();
    }
}
