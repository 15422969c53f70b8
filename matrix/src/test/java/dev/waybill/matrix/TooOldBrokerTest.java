package dev.waybill.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class TooOldBrokerTest {
    @Test
    void theErrorNamesTheOldestReleaseThatWorks() throws Exception {
        try (var kafka = OldBroker.start("2.4");
                var producer = new WaybillProducer<>(kafka.client(), new StringSerializer(), new StringSerializer())) {
            Throwable error = catchThrowable(producer.send(new ProducerRecord<>("orders", "a"))::get);

            assertThat(error)
                    .cause()
                    .isInstanceOf(UnsupportedVersionException.class)
                    .hasMessageContaining("2.8");
            assertThat(DeliveryFailure.of(error).map(DeliveryFailure::outcome)).contains(Outcome.NOT_WRITTEN);
        }
    }
}
