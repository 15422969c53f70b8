package dev.waybill.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Runs a user's test class, and looks at JUnit's verdicts. */
@Timeout(180)
class SandboxExtensionTest {
    @Test
    void onlyTheTestWhoseFaultNeverStruckFails() {
        Events tests = EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(Shop.class))
                .execute()
                .testEvents();

        assertThat(tests.failed().list()).singleElement().satisfies(failed -> {
            assertThat(failed.getTestDescriptor().getDisplayName()).startsWith("wrongClientId");
            assertThat(failed.getRequiredPayload(TestExecutionResult.class)
                            .getThrowable()
                            .orElseThrow())
                    .hasMessageContaining("'drop reply' for client 'shpo', API key 0 never struck")
                    .hasMessageContaining("saw the client ids [shop]");
        });
        tests.assertStatistics(counts -> counts.succeeded(3).aborted(1));
        assertThat(Shop.used.state(1)).isEqualTo(Sandbox.State.STOPPED);
    }

    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    static class Shop {
        @RegisterExtension
        static final SandboxExtension KAFKA =
                new SandboxExtension(Sandbox.builder().proxied());

        static Sandbox used;

        @Test
        @Order(1)
        void leavesAFaultOpenAndTheBrokerPaused(Sandbox kafka) {
            used = kafka;
            kafka.proxy().refuse();
            kafka.pause(1);
        }

        @Test
        void aLostAcknowledgementLeavesNoDuplicate(Sandbox kafka, @TestTopic String orders) throws Exception {
            kafka.proxy().client("shop").api(Api.PRODUCE).once().dropReply();

            placeOrder(kafka.clientConfig(), orders);

            assertThat(kafka.read(orders)).hasSize(1);
        }

        @Test
        void wrongClientId(Sandbox kafka, @TestTopic String orders) throws Exception {
            kafka.proxy().client("shpo").api(Api.PRODUCE).once().dropReply();
            placeOrder(kafka.clientConfig(), orders);
        }

        @Test
        void countersAndFaultsThatMayMissNeedNoHit(Sandbox kafka, @TestTopic(partitions = 2) String topic) {
            kafka.proxy().client("nobody").count();
            kafka.proxy().client("nobody").dropRequest().mayMiss();
            assertThat(kafka.leader(topic, 1)).isOne();
        }

        @Test
        void aborted(Sandbox kafka) {
            kafka.proxy().client("nobody").dropRequest();
            Assumptions.abort();
        }

        private static void placeOrder(Map<String, Object> config, String topic) throws Exception {
            config.put("client.id", "shop");
            try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
                producer.send(new ProducerRecord<>(topic, "paid")).get();
            }
        }
    }
}
