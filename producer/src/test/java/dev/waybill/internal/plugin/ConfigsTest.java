package dev.waybill.internal.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class ConfigsTest {
    @Test
    void propertiesOverrideTheirDefaultsAndMayHoldAnyType() {
        var defaults = new Properties();
        defaults.setProperty("bootstrap.servers", "127.0.0.1:9092");
        defaults.setProperty("linger.ms", "1");
        var given = new Properties(defaults);
        given.putAll(Map.of("linger.ms", 7));

        ProducerConfig config = Configs.parse(given, new StringSerializer(), new StringSerializer());

        assertThat(config.getList("bootstrap.servers")).containsExactly("127.0.0.1:9092");
        assertThat(config.getLong("linger.ms")).isEqualTo(7);
    }

    @Test
    void aPasswordOfTheWrongTypeIsNamedButNotShown() {
        assertRefusedWithoutSecret("ssl.key.password", 73019462, "ssl.key.password must be a string");
    }

    @Test
    void theValueOfAKeyThatIsNoStringIsNotShown() {
        assertRefusedWithoutSecret(List.of("ssl.key.password"), "73019462", "keys must be strings");
    }

    @Test
    void aMissingSerializerIsNamed() {
        assertThatThrownBy(() -> Configs.parse(Map.of(), new StringSerializer(), null))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("value.serializer");
    }

    private static void assertRefusedWithoutSecret(Object key, Object secret, String expected) {
        var given = new HashMap<Object, Object>(Map.of("bootstrap.servers", "127.0.0.1:9092", key, secret));

        assertThatThrownBy(() -> Configs.parse(given, new StringSerializer(), new StringSerializer()))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(expected)
                .hasMessageNotContaining(secret.toString())
                .hasNoCause();
    }
}
