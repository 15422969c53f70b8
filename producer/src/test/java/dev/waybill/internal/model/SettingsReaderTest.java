package dev.waybill.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.internal.support.Nanos;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsReaderTest {
    @Test
    void batchingIsAutomaticOnlyWhileUnset() {
        assertThat(read(Map.of()).batching().batchBytes()).isEqualTo(Settings.AUTOMATIC);
        assertThat(read(Map.of()).batching().lingerNs()).isEqualTo(Settings.AUTOMATIC);

        Settings.Batching kafkasDefaults =
                read(Map.of("batch.size", "16384", "linger.ms", "5")).batching();
        assertThat(kafkasDefaults.batchBytes()).isEqualTo(16384);
        assertThat(kafkasDefaults.lingerNs()).isEqualTo(5_000_000);
    }

    @Test
    void aDeliveryTimeoutThatIsTooShortIsRefusedNamingAllThreeSettings() {
        assertThatThrownBy(
                        () -> read(Map.of("delivery.timeout.ms", 1099, "linger.ms", 100, "request.timeout.ms", 1000)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("delivery.timeout.ms (1099)", "linger.ms (100)", "request.timeout.ms (1000)");
    }

    @Test
    void anUnsetDeliveryTimeoutIsRaisedToFit() {
        assertThat(read(Map.of("linger.ms", 100_000)).delivery().timeoutNs()).isEqualTo(Nanos.ofMs(130_000));
    }

    @Test
    void lingeringEndsBeforeABatchCanExpire() {
        Settings settings = read(Map.of("linger.ms", 199_000, "request.timeout.ms", 1000));

        assertThat(settings.delivery().timeoutNs()).isEqualTo(Nanos.ofMs(200_000));
        assertThat(settings.batching().lingerNs()).isEqualTo(Nanos.ofMs(180_000));
    }

    @Test
    void theLargestValuesDoNotOverflow() {
        Settings settings = read(Map.of(
                "delivery.timeout.ms", Integer.MAX_VALUE, "linger.ms", Long.MAX_VALUE, "max.block.ms", Long.MAX_VALUE));

        assertThat(settings.delivery().timeoutNs()).isEqualTo(Nanos.ofMs(Integer.MAX_VALUE));
        assertThat(settings.delivery().maxBlockNs() + settings.batching().lingerNs())
                .isPositive();
    }

    @Test
    void aMistypedKeyOfOursIsRefused() {
        assertThatThrownBy(() -> read(Map.of("waybill.min.copy", 2)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("waybill.min.copy ", "waybill.min.copies");
    }

    @Test
    void aSpoolRefusesWhatWouldBreakItsPromise() {
        assertThatThrownBy(() -> read(Map.of("waybill.spool.dir", "spool", "transactional.id", "loader")))
                .hasMessageContaining("a transaction needs Kafka");
        assertThatThrownBy(() -> read(Map.of("waybill.spool.dir", "spool", "acks", "1")))
                .hasMessageContaining("needs idempotence");
        assertThatThrownBy(() -> read(Map.of("waybill.spool.dir", " "))).hasMessageContaining("is empty");
        assertThatThrownBy(() -> read(Map.of("waybill.spool.dir", "spool", "waybill.spool.max.bytes", 1_000)))
                .hasMessageContaining("at least 1048576");
        assertThatThrownBy(() -> read(Map.of("waybill.spool.max.bytes", 1 << 30)))
                .hasMessageContaining("no effect without waybill.spool.dir");
    }

    @Test
    void promisesThatOtherSettingsWouldBreakAreRefused() {
        assertThatThrownBy(() -> read(Map.of("waybill.stop.on.failure", "true", "retries", 0)))
                .hasMessageContaining("needs idempotence");
        assertThatThrownBy(() -> read(Map.of("waybill.min.copies", "2", "acks", "1")))
                .hasMessageContaining("set acks=all");
    }

    @ParameterizedTest
    @ValueSource(strings = {"client.id", "transactional.id"})
    void anIdThatNoRequestCanCarryIsRefused(String key) {
        Map<String, Object> settings = new HashMap<>(Map.of("client.id", "short"));
        settings.put(key, "é".repeat(16_384));

        assertThatThrownBy(() -> read(settings))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(key, "32767 bytes");
    }

    private static Settings read(Map<String, ?> overrides) {
        Map<String, Object> config = new HashMap<>(overrides);
        config.put("bootstrap.servers", "127.0.0.1:9092");
        config.put("key.serializer", StringSerializer.class);
        config.put("value.serializer", StringSerializer.class);
        return SettingsReader.read(new ProducerConfig(config));
    }
}
