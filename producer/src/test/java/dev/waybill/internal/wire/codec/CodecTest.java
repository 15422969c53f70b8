package dev.waybill.internal.wire.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CodecTest {
    private static final int OFFSET = 61;
    private static final int MARGIN = 9;

    /** Around the block sizes of snappy and LZ4, and going down as well as up, since one codec serves them all. */
    private static final int[] LENGTHS = {500, 32_767, 32_768, 32_769, 65_535, 65_536, 65_537, 262_144, 1_000};

    private final Random random = new Random(5);

    @ParameterizedTest
    @CsvSource({"GZIP,-1", "GZIP,1", "GZIP,9", "SNAPPY,0", "LZ4,9", "LZ4,1", "LZ4,17", "ZSTD,3", "ZSTD,-5", "ZSTD,9"})
    void kafkaAndWaybillBothReadWhatItWrites(Compression compression, int level) throws IOException {
        try (Codec codec = compression.newCodec(level)) {
            for (int length : LENGTHS) {
                assertRoundTrip(compression, codec, prices(length));
            }
            byte[] partlyNoise = prices(300_000);
            System.arraycopy(noise(140_000), 0, partlyNoise, 60_000, 140_000);
            assertRoundTrip(compression, codec, partlyNoise);
        }
    }

    @ParameterizedTest
    @EnumSource(Compression.class)
    void bytesThatDoNotShrinkAreLeftAlone(Compression compression) throws IOException {
        try (Codec codec = compression.newCodec(3)) {
            assertThat(CompressionType.forId(compression.id()).name()).isEqualTo(compression.name());
            for (int length : new int[] {0, 1, 7, 100, 70_000}) {
                byte[] bytes = noise(OFFSET + length + MARGIN);
                byte[] before = bytes.clone();

                assertThat(codec.compress(bytes, OFFSET, length)).isNull();
                assertThat(bytes).isEqualTo(before);
            }
            if (compression != Compression.NONE) {
                assertRoundTrip(compression, codec, prices(5_000));
            }
        }
    }

    private void assertRoundTrip(Compression compression, Codec codec, byte[] plain) throws IOException {
        byte[] bytes = noise(OFFSET + plain.length + MARGIN);
        System.arraycopy(plain, 0, bytes, OFFSET, plain.length);
        byte[] before = bytes.clone();

        ByteBuffer result = codec.compress(bytes, OFFSET, plain.length);

        assertThat(bytes).isEqualTo(before);
        int length = result.remaining();
        assertThat(length).isBetween(1, plain.length - 1);
        result.get(bytes, OFFSET, length);
        assertThat(codec.decompress(bytes, OFFSET, length, plain.length)).isEqualTo(plain);
        var kafka = org.apache.kafka.common.compress.Compression.of(CompressionType.forId(compression.id()))
                .build();
        ByteBuffer compressed = ByteBuffer.wrap(bytes, OFFSET, length).slice();
        try (InputStream in = kafka.wrapForInput(compressed, RecordBatch.MAGIC_VALUE_V2, BufferSupplier.NO_CACHING)) {
            assertThat(in.readAllBytes()).isEqualTo(plain);
        }
    }

    private byte[] prices(int length) {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            text.append("{\"currency\":\"EUR\",\"price\":")
                    .append(random.nextInt(10_000))
                    .append("}\n");
        }
        return Arrays.copyOf(text.toString().getBytes(UTF_8), length);
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
