package dev.waybill.acceptance.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConstructionContractTest extends Contract {
    @ParameterizedTest
    @CsvSource({
        "acks, 2, client.rack, a, acks",
        "linger.ms, soon, client.rack, a, linger.ms",
        "compression.type, zip, client.rack, a, compression.type",
        "acks, 1, enable.idempotence, true, acks",
        "retries, 0, enable.idempotence, true, retries",
        "max.in.flight.requests.per.connection, 6, client.rack, a, max.in.flight",
        "transactional.id, t, enable.idempotence, false, transactional.id",
        "value.serializer, , client.rack, a, value.serializer"
    })
    void whatProducerConfigRefusesIsThrownBare(String key, String value, String other, String with, String named) {
        assertThatThrownBy(() -> producer(key, value, other, with))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(named);
    }

    @ParameterizedTest
    @CsvSource({
        "delivery.timeout.ms, 100, request.timeout.ms",
        "partitioner.rack.aware, true, client.rack",
        "bootstrap.servers, 127.0.0.1, bootstrap.servers"
    })
    void whatTheProducerRefusesIsWrapped(String key, String value, String named) {
        assertThatThrownBy(() -> producer(key, value))
                .isExactlyInstanceOf(KafkaException.class)
                .cause()
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(named);
    }

    @ParameterizedTest
    @CsvSource({
        "request.timeout.ms, 200000",
        "batch.size, 0",
        "delivery.timeout.ms, 2147483647",
        "max.block.ms, 9223372036854775807",
        "metadata.max.age.ms, 9223372036854775807",
        "metadata.max.idle.ms, 9223372036854775807",
        "connections.max.idle.ms, -1",
        "buffer.memory, 9223372036854775807",
        "max.request.size, 2147483647",
        "retry.backoff.ms, 0",
        "send.buffer.bytes, -1",
        "receive.buffer.bytes, -1"
    })
    void aValueAtTheEdgeOfItsRangeWorks(String key, String value) throws Exception {
        var producer = producer(key, value);

        assertThat(producer.send(record("a")).get().offset()).isZero();
        assertThat(producer.send(record("b")).get().offset()).isOne();
    }

    @Test
    void propertiesMayHaveDefaults() throws Exception {
        var defaults = new Properties();
        defaults.setProperty("bootstrap.servers", kafka().bootstrapServers());
        var properties = new Properties(defaults);
        properties.put("key.serializer", StringSerializer.class);
        properties.put("value.serializer", StringSerializer.class);

        var producer = closeLater(client.create(properties));

        assertThat(producer.send(record("a")).get().offset()).isZero();
        assertThat(producer.metrics().keySet())
                .allMatch(name -> name.tags().get("client-id").matches("producer-\\d+"));
    }

    @Test
    void configProvidersFillInValues(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("kafka.properties"), "servers=" + kafka().bootstrapServers());

        var producer = producer(
                "config.providers",
                "file",
                "config.providers.file.class",
                FileConfigProvider.class.getName(),
                "bootstrap.servers",
                "${file:" + file + ":servers}");

        assertThat(producer.send(record("a")).get().offset()).isZero();
    }

    @Test
    void aFailedConstructionClosesThePluginsBuiltSoFar() {
        assertThatThrownBy(() -> producer(
                        "value.serializer",
                        Spies.Text.class,
                        "partitioner.class",
                        Spies.KeyAsPartition.class,
                        "metric.reporters",
                        Spies.Reporter.class.getName(),
                        "interceptor.classes",
                        Spies.Stillborn.class.getName()))
                .isExactlyInstanceOf(KafkaException.class)
                .hasRootCauseMessage("no licence");

        assertThat(eventLog.entries("closed"))
                .containsExactlyInAnyOrder("Text closed", "KeyAsPartition closed", "Reporter closed");
    }

    @Test
    void withoutTelemetryThereIsNoInstanceId() {
        var producer = producer("enable.metrics.push", false);

        assertThatIllegalStateException().isThrownBy(() -> producer.clientInstanceId(Duration.ofSeconds(1)));
    }
}
