package dev.waybill.agent.frameworks;

import static dev.waybill.agent.support.SharedKafka.KAFKA;
import static dev.waybill.agent.support.SharedKafka.newTopic;
import static dev.waybill.agent.support.SharedKafka.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.agent.support.ChildJvm;
import org.junit.jupiter.api.Test;

class CamelIT {
    @Test
    void itsProducerIsLeftAndItsHealthCheckWorks() throws Exception {
        ChildJvm camel = ChildJvm.start(
                        "camel",
                        ChildJvm.shortRun(Apps.AGENT_FLAG),
                        Apps.classPath("camel"),
                        "dev.waybill.agent.apps.camel.CamelRoute",
                        KAFKA.bootstrapServers(),
                        newTopic("camel"))
                .finish();

        assertThat(values("camel")).containsExactly("routed");
        assertThat(camel.output()).contains("ready: true");
        assertThat(camel.agentLog())
                .singleElement()
                .asString()
                .contains("WARN Left producer 'camel'", "Camel's health check");
    }
}
