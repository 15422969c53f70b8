package dev.waybill.acceptance.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class PluginContractTest extends Contract {
    @Test
    void aRecordPassesThePluginsInOrder() throws Exception {
        var producer = producerWithEveryPlugin();
        var record = new ProducerRecord<>(topic(), "2", "v");

        producer.send(record, (metadata, e) -> eventLog.note("the callback runs"))
                .get();

        assertThat(eventLog.entries())
                .containsSubsequence(
                        "Exclaim intercepts v",
                        "Watch intercepts v!",
                        "Text serializes 2",
                        "Text serializes v!",
                        "KeyAsPartition partitions v! of 2 bytes among 3",
                        "Exclaim hears success of partition 2 with 2 sealed headers",
                        "Watch hears success",
                        "the callback runs");
        assertThat(kafka().read(topic())).singleElement().satisfies(stored -> {
            assertThat(stored.partition()).isEqualTo(2);
            assertThat(stored.value()).asString(UTF_8).isEqualTo("v!");
            assertThat(stored.headers()).hasSize(2);
        });
    }

    @Test
    void pluginsAreConfiguredWithTheGeneratedClientIdAndClosedOnce() {
        Map<String, Object> config = configWithEveryPlugin();
        config.remove("client.id");
        config.put("transactional.id", clientId);

        client.create(config).close();

        assertThat(eventLog.entries("configured"))
                .hasSize(6)
                .allMatch(entry -> entry.endsWith("for producer-" + clientId));
        assertThat(eventLog.entries("is for")).containsExactly("Text is for keys", "Text is for values");
        assertThat(eventLog.entries("closed")).hasSize(6);
    }

    @Test
    void aSerializerInstanceIsClosedButNotConfigured() {
        var values = new Spies.Text();
        values.reportTo(eventLog);

        client.create(config(), new StringSerializer(), values).close();

        assertThat(eventLog.entries()).contains("Text closed").noneMatch(entry -> entry.contains("configured"));
    }

    @Test
    void listenersLearnTheClusterBeforeTheFirstRecordIsSerialized() throws Exception {
        String cluster =
                " in cluster " + kafka().admin().describeCluster().clusterId().get();

        producerWithEveryPlugin().send(record("a")).get();

        assertThat(eventLog.entries())
                .contains("Exclaim" + cluster, "Reporter" + cluster)
                .containsSubsequence("Text" + cluster, "Text serializes key");
    }

    @Test
    void aFaultyInterceptorIsPassedOver() throws Exception {
        var producer = producer(
                "interceptor.classes",
                List.of(Spies.Exclaim.class.getName(), Spies.Faulty.class.getName(), Spies.Watch.class.getName()));

        producer.send(record("a")).get();
        producer.close();

        assertThat(stored()).containsExactly("a!");
        assertThat(eventLog.entries()).contains("Watch intercepts a!", "Watch hears success", "Watch closed");
    }

    @Test
    void interceptorsHearOfARefusalOnce() {
        var producer = producer("interceptor.classes", Spies.Exclaim.class.getName(), "max.request.size", 1000);

        producer.send(record("x".repeat(1000)), new Verdicts());

        assertThat(eventLog.entries("hears"))
                .containsExactly("Exclaim hears RecordTooLargeException of partition 0 with 0 sealed headers");
    }

    @Test
    void interceptorsHearOfWhatSendThrows() {
        var producer =
                producer("interceptor.classes", Spies.Watch.class.getName(), "value.serializer", Spies.Text.class);
        var poison = record("poison");

        assertThatThrownBy(() -> producer.send(poison)).isInstanceOf(SerializationException.class);

        assertThat(eventLog.entries("hears")).containsExactly("Watch hears SerializationException");
        assertThatCode(() -> poison.headers().add("retry", null)).doesNotThrowAnyException();
    }

    @Test
    void aChosenPartitionBypassesThePartitioner() throws Exception {
        var producer = producer("partitioner.class", Spies.KeyAsPartition.class);

        assertThat(producer.send(new ProducerRecord<>(topic(), 1, "2", "v"))
                        .get()
                        .partition())
                .isOne();
        assertThat(eventLog.entries("partitions")).isEmpty();
    }

    @Test
    void aMonitorablePluginHasMetricsUntilItCloses() {
        var producer = producer("interceptor.classes", Spies.Measured.class.getName());
        var tags = Map.of("client-id", clientId, "config", "interceptor.classes", "class", "Measured", "own", "tag");
        var name = new MetricName("answer", "plugins", "", tags);

        assertThat(producer.metrics().get(name).metricValue()).isEqualTo(42.0);
        producer.close();
        assertThat(producer.metrics().get(name)).isNull();
    }

    private Producer<String, String> producerWithEveryPlugin() {
        return closeLater(client.create(configWithEveryPlugin()));
    }

    private Map<String, Object> configWithEveryPlugin() {
        return config(
                "key.serializer", Spies.Text.class,
                "value.serializer", Spies.Text.class,
                "partitioner.class", Spies.KeyAsPartition.class,
                "metric.reporters", Spies.Reporter.class.getName(),
                "interceptor.classes", Spies.Exclaim.class.getName() + "," + Spies.Watch.class.getName());
    }
}
