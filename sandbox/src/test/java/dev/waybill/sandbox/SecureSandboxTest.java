package dev.waybill.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class SecureSandboxTest {
    private static final String PASSWORD = "s3cret \"\\;";

    @Test
    void tlsAndALoginAreBothDemanded() throws Exception {
        try (Sandbox kafka =
                Sandbox.builder().tls().sasl("SCRAM-SHA-512", "alice", PASSWORD).start()) {
            assertWritable(kafka, "SASL_SSL");

            Map<String, Object> wrongPassword = kafka.clientConfig();
            wrongPassword.compute(
                    "sasl.jaas.config", (key, jaas) -> jaas.toString().replace("s3cret", "guess"));
            assertThatThrownBy(() -> send(wrongPassword)).hasCauseInstanceOf(SaslAuthenticationException.class);

            Map<String, Object> untrusting = kafka.clientConfig();
            untrusting.keySet().removeIf(key -> key.startsWith("ssl."));
            assertThatThrownBy(() -> send(untrusting)).hasCauseInstanceOf(SslAuthenticationException.class);
        }
    }

    @Test
    @Tag("slow")
    void eachWorksAlone() throws Exception {
        try (Sandbox kafka = Sandbox.builder().tls().start()) {
            assertWritable(kafka, "SSL");
        }
        try (Sandbox kafka =
                Sandbox.builder().sasl("PLAIN", "alice@shop", PASSWORD).start()) {
            assertWritable(kafka, "SASL_PLAINTEXT");
        }
    }

    @Test
    void whatCannotWorkIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sandbox.builder().proxied().tls().start())
                .withMessageContaining("plaintext only");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sandbox.builder().sasl(PASSWORD, "alice", "PLAIN"))
                .withMessageContaining("SCRAM-SHA-256")
                .withMessageNotContaining("s3cret");
    }

    private static void assertWritable(Sandbox kafka, String protocol) throws Exception {
        kafka.createTopic("orders", 1, 1);
        send(kafka.clientConfig());

        assertThat(kafka.clientConfig()).containsEntry("security.protocol", protocol);
        assertThat(kafka.read("orders")).hasSize(1);
    }

    private static void send(Map<String, Object> config) throws Exception {
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("orders", "paid")).get();
        }
    }
}
