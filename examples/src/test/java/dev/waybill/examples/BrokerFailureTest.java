package dev.waybill.examples;

import static dev.waybill.examples.SharedKafka.KAFKA;
import static dev.waybill.examples.SharedKafka.durableTopic;
import static dev.waybill.examples.SharedKafka.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A test to copy: your producer against real brokers that fail. */
class BrokerFailureTest {
    @AutoClose
    private final Producer<String, String> producer = new WaybillProducer<>(
            Map.of("bootstrap.servers", KAFKA.bootstrapServers(), "client.id", "shop"),
            new StringSerializer(),
            new StringSerializer());

    @Test
    void aLostAcknowledgementDoesNotDuplicateTheOrder() throws Exception {
        String orders = durableTopic("orders");

        try (Fault lost = KAFKA.proxy().client("shop").api(Api.PRODUCE).once().dropReply()) {
            producer.send(new ProducerRecord<>(orders, "order-1", "paid")).get();
            assertThat(lost.hits()).isEqualTo(1);
        }

        assertThat(values(KAFKA.read(orders))).containsExactly("paid");
    }

    @Test
    @Tag("slow") // It waits for an election and a restart.
    void ordersSurviveTheDeathOfTheirLeader() throws Exception {
        String orders = durableTopic("orders-through-a-crash");
        producer.send(new ProducerRecord<>(orders, "order-1", "paid")).get();

        int leader = KAFKA.leader(orders, 0);
        KAFKA.kill(leader);
        try {
            producer.send(new ProducerRecord<>(orders, "order-1", "shipped")).get();
            assertThat(values(KAFKA.read(orders))).containsExactly("paid", "shipped");
        } finally {
            KAFKA.start(leader);
        }
    }
}
