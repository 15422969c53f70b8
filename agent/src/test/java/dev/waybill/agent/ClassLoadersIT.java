package dev.waybill.agent;

import static dev.waybill.agent.support.SharedKafka.KAFKA;
import static dev.waybill.agent.support.SharedKafka.newTopic;
import static dev.waybill.agent.support.SharedKafka.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.agent.apps.PluginHost;
import dev.waybill.agent.support.ChildJvm;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several versions of kafka-clients in one JVM, each in a class loader that cannot see the agent. */
class ClassLoadersIT {
    private static ChildJvm host;
    private static List<String> written;

    @BeforeAll
    static void runHost() throws Exception {
        host = ChildJvm.start(
                        "plugin-host",
                        // Soft references, such as the JDK's caches of reflection data, are no leak.
                        ChildJvm.shortRun(Jars.AGENT_FLAG, "-XX:SoftRefLRUPolicyMSPerMB=0"),
                        Jars.APPS.toString(),
                        PluginHost.class.getName(),
                        KAFKA.bootstrapServers(),
                        newTopic("plugins"),
                        Jars.APPS,
                        Jars.SLF4J,
                        "2.4=" + Jars.copied("kafka-clients-2.4"),
                        "3.9=" + Jars.copied("kafka-clients-3.9"),
                        "4.0=" + Jars.copied("kafka-clients-4.0"),
                        "4.1=" + Jars.copied("kafka-clients-4.1"),
                        "4.4=" + Jars.KAFKA_CLIENTS)
                .finish();
        written = values("plugins");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.9", "4.0", "4.1", "4.4"})
    void eachSupportedVersionCommitsAndAbortsOnWaybill(String version) {
        assertThat(written)
                .filteredOn(value -> value.startsWith(version))
                .containsExactly(
                        version + " sees 1 partition", version + " is called back on waybill-callback-" + version);
        assertThat(host.agentLog())
                .anyMatch(line -> line.startsWith("INFO Took over producer '" + version
                        + "', created by dev.waybill.agent.apps.Plugin, with kafka-clients " + version + "."));
    }

    @Test
    void anOlderVersionIsLeftAndWorks() {
        assertThat(written)
                .filteredOn(value -> value.startsWith("2.4"))
                .containsExactly("2.4 sees 1 partition", "2.4 is called back on kafka-producer-network-thread | 2.4");
        assertThat(host.agentLog())
                .filteredOn(line -> line.contains("'2.4'"))
                .containsExactly("WARN Left producer '2.4', created by dev.waybill.agent.apps.Plugin, on KafkaProducer:"
                        + " Waybill needs kafka-clients 3.9 to 4.4, and this is 2.4.1");
    }

    @Test
    void aPartitionerThatNeedsOnNewBatchIsLeft() {
        assertThat(host.agentLog())
                .anyMatch(line -> line.startsWith("WARN Left producer 'sticky'") && line.contains("onNewBatch"));
    }

    @Test
    void everyDroppedClassLoaderIsCollected() {
        assertThat(host.output().lines())
                .contains("Collected 2.4", "Collected 3.9", "Collected 4.0", "Collected 4.1", "Collected 4.4");
    }
}
