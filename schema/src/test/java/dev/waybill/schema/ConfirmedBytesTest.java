package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the bytes that {@link RealRegistryIT} has had decoded by Confluent's client. */
class ConfirmedBytesTest {
    @ParameterizedTest
    @MethodSource("dev.waybill.schema.ConfirmedRecord#all")
    void writesTheSameBytes(ConfirmedRecord record) throws Exception {
        assertThat(Encoders.hex(record.encodeByFile(null, Registration.DRY_RUN)))
                .isEqualTo(record.line().get("hex").asText());
    }
}
