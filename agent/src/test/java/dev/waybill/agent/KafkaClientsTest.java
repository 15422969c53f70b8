package dev.waybill.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaClientsTest {
    @ParameterizedTest
    @ValueSource(strings = {"3.9.0", "4.0.2", "4.4.1-SNAPSHOT", "3.9.0.redhat-00003", "7.9.1-ccs", "8.1.0-ce"})
    void supported(String version) {
        assertThat(KafkaClients.isSupported(version)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.8.1", "4.5.0", "4.10.0", "5.0.0", "7.8.0-ccs", "0.10.2.2", "of unknown version"})
    void notSupported(String version) {
        assertThat(KafkaClients.isSupported(version)).isFalse();
    }
}
