package dev.waybill.acceptance.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.sandbox.Fault;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a dashboard gets from KafkaProducer, it gets from Waybill. */
@SuppressWarnings("try") // Producers and faults act while they are open.
class SameSeriesTest extends OnKafka {
    @BeforeEach
    void createTopic() {
        createTopic(1);
    }

    @Test
    void prometheusGetsEverySeriesWithItsTypeAndTags() {
        List<String> kafkas;
        try (var producer = kafkaProducer()) {
            kafkas = seriesOf(producer);
        }
        List<String> waybills = seriesOf(connectedProducer());

        assertThat(kafkas).hasSizeGreaterThan(70).anyMatch(series -> series.startsWith("counter "));
        assertThat(waybills).containsAll(kafkas);
        assertThat(waybills)
                .filteredOn(series -> series.matches(".*_(written|unknown).*"))
                .hasSize(3)
                .allMatch(series -> series.matches("counter \\w+_total .*"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-plain. 100%", ":quoted,*"})
    void jmxGetsEveryAttributeWithItsType(String ending) throws JMException {
        String clientId = "client.id=" + name + ending;
        List<String> kafkas;
        try (var unused = kafkaProducer(clientId)) {
            kafkas = attributes();
        }
        assertThat(kafkas).hasSizeGreaterThan(100);

        try (var unused = connectedProducer(clientId)) {
            await().untilAsserted(() -> assertThat(attributes()).containsAll(kafkas));
        }
        assertThat(attributes()).isEmpty();
    }

    @Test
    void countersHoldWhatHappenedBeforeAndAfterTheFirstScrape() {
        var producer = connectedProducer("metric.reporters=");
        assertThat(Scrape.of(producer).value("kafka_producer_topic_record_send_total"))
                .isOne();

        written(producer.send(record("second")));
        producer.flush();

        Scrape later = Scrape.of(producer);
        assertThat(later.value("kafka_producer_topic_record_send_total")).isEqualTo(2);
        assertThat(later.value("kafka_producer_record_written_total")).isEqualTo(2);
    }

    @Test
    void aStallShowsWhileItLasts() {
        var producer = connectedProducer();
        try (Fault unused = produces().holdRequest()) {
            producer.send(record("held"));

            await().until(() -> metric(producer, "stall-count") == 1);
            assertThat(metric(producer, "stall-age")).isBetween(0.5, (double) PATIENCE.toSeconds());
            assertThat(metric(producer, "buffered-records")).isOne();
        }
        await().until(() -> metric(producer, "stall-count") == 0);
        assertThat(metric(producer, "stall-age")).isZero();
    }

    private Producer<String, String> kafkaProducer(String... settings) {
        var producer = new KafkaProducer<>(settings(settings), new StringSerializer(), new StringSerializer());
        written(producer.send(record("first")));
        return producer;
    }

    private static List<String> seriesOf(Producer<?, ?> producer) {
        return Scrape.of(producer).series().stream()
                .map(series -> String.join(" ", series.type(), series.name(), series.labels()))
                .map(series -> series.replaceFirst("kafka_version=\"[^\"]+\"", "kafka_version"))
                .toList();
    }

    private List<String> attributes() throws JMException {
        MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
        List<String> attributes = new ArrayList<>();
        for (ObjectName bean : jmx.queryNames(new ObjectName("kafka.producer:*"), null)) {
            if (bean.toString().matches(".*id=\"?" + name + "\\D.*")) {
                for (MBeanAttributeInfo attribute : jmx.getMBeanInfo(bean).getAttributes()) {
                    Class<?> value = jmx.getAttribute(bean, attribute.getName()).getClass();
                    attributes.add(bean + " " + attribute.getName() + " " + attribute.getType() + " " + value);
                }
            }
        }
        return attributes;
    }
}
