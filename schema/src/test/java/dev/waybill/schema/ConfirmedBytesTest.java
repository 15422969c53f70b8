package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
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

    @Test
    void theFuzzersChecksHoldForEachInputWithAnyOneByteLeftOut() throws Exception {
        RecordEncoderFuzzer.fuzzerInitialize();
        for (ConfirmedRecord record : ConfirmedRecord.all()) {
            byte[] input = record.input();
            for (int gap = 0; gap < input.length; gap++) {
                byte[] shorter = Arrays.copyOf(input, input.length - 1);
                System.arraycopy(input, gap + 1, shorter, gap, shorter.length - gap);
                RecordEncoderFuzzer.fuzzerTestOneInput(shorter);
            }
        }
    }
}
