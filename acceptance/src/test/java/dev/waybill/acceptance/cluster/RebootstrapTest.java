package dev.waybill.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Sandbox;
import dev.waybill.sandbox.internal.Loopback;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RebootstrapTest extends OnKafka {
    /** The producer knows the broker at one address, and only its bootstrap list has the other. */
    @Test
    void aProducerThatCanReachNoKnownBrokerGoesBackToItsBootstrapList() {
        Sandbox own = closeLater(Sandbox.builder().start());
        own.createTopic(name, 1, 1);
        int newPort = Loopback.claimFreePort();
        Producer<String, String> producer =
                connectedProducer("bootstrap.servers=" + own.address(1) + ",127.0.0.1:" + newPort);

        own.stop(1);
        Future<RecordMetadata> second = producer.send(record("second"));
        own.move(1, newPort);
        own.start(1);

        written(second);
        assertThat(Topics.values(own.read(name))).containsExactly("first", "second");
    }
}
