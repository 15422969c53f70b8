package dev.waybill.internal.wire.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.wire.codec.Codec;
import dev.waybill.internal.wire.codec.Compression;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Holds Waybill's record batches against Kafka's own decoder. */
class RecordBatchBuilderTest {
    @Example
    void encodesAKnownBatch() {
        RecordBatchBuilder block = new RecordBatchBuilder(new byte[128]);
        block.append(new SerializedRecord(1000, "k".getBytes(UTF_8), "v".getBytes(UTF_8), new HeaderBlock()));

        assertThat(block.stamp(new ProducerId(7, (short) 0), 0, false))
                .isEqualTo(ByteBuffer.wrap(HexFormat.of()
                        .parseHex("00000000000000000000003affffffff022ca1ec56000000000000"
                                + "00000000000003e800000000000003e80000000000000007"
                                + "0000000000000000000110000000026b027600")));
    }

    @Property(tries = 200, seed = "6")
    void kafkaReadsOurBatchesUnderEveryCodec(
            @ForAll long seed, @ForAll Compression compression, @ForAll boolean transactional) {
        Random random = new Random(seed);
        List<SimpleRecord> records = randomRecords(random);
        RecordBatchBuilder block = encode(records, compression, random);
        ProducerId producer = new ProducerId(random.nextLong() >>> 1, (short) random.nextInt(Short.MAX_VALUE + 1));
        int sequence = random.nextBoolean() ? random.nextInt(1000) : Integer.MAX_VALUE - random.nextInt(100);

        // A retry may be numbered afresh, which must leave no trace of the first header.
        block.stamp(ProducerId.NONE, -1, !transactional);
        ByteBuffer bytes = block.stamp(producer, sequence, transactional);

        MutableRecordBatch batch = MemoryRecords.readableRecords(bytes.slice())
                .batches()
                .iterator()
                .next();
        batch.ensureValid();
        assertThat(batch.sizeInBytes()).isEqualTo(bytes.remaining()).isEqualTo(block.size());
        assertThat(batch.compressionType().name())
                .isEqualTo(block.size() < block.plainSize() ? compression.name() : "NONE");
        assertThat(new ProducerId(batch.producerId(), batch.producerEpoch())).isEqualTo(producer);
        assertThat(batch.baseSequence()).isEqualTo(sequence);
        assertThat(batch.isTransactional()).isEqualTo(transactional);
        assertThat(batch.lastOffset()).isEqualTo(records.size() - 1);
        assertThat(batch.maxTimestamp())
                .isEqualTo(records.stream()
                        .mapToLong(SimpleRecord::timestamp)
                        .max()
                        .orElseThrow());
        List<SimpleRecord> decoded = new ArrayList<>();
        for (Record record : batch) {
            assertThat(record.offset()).isEqualTo(decoded.size());
            decoded.add(new SimpleRecord(record));
        }
        assertThat(decoded).isEqualTo(records);
    }

    @Property(tries = 100, seed = "7")
    void recordsComeOutAsTheyWentIn(@ForAll long seed, @ForAll Compression compression) {
        Random random = new Random(seed);
        List<SimpleRecord> records = randomRecords(random);

        List<SerializedRecord> copies = encode(records, compression, random).records();

        assertThat(copies.stream().map(RecordBatchBuilderTest::toKafka)).isEqualTo(records);
    }

    /** Encodes into an array with no room to spare and with rubbish in it, as a pooled one has. */
    private static RecordBatchBuilder encode(List<SimpleRecord> records, Compression compression, Random random) {
        List<SerializedRecord> loose = records.stream()
                .map(record -> new SerializedRecord(
                        record.timestamp(),
                        bytes(record.key()),
                        bytes(record.value()),
                        HeaderBlock.of(record.headers())))
                .toList();
        byte[] array = new byte
                [RecordBatchBuilder.HEADER_BYTES
                        + loose.stream().mapToInt(SerializedRecord::maxSize).sum()];
        random.nextBytes(array);
        RecordBatchBuilder block = new RecordBatchBuilder(array);
        loose.forEach(block::append);
        try (Codec codec = compression.newCodec(1)) {
            ByteBuffer compressed = block.compressedBy(codec);
            if (compressed != null) {
                block.replaceRecords(compression, compressed);
            }
        }
        return block;
    }

    private static List<SimpleRecord> randomRecords(Random random) {
        return Stream.generate(() -> randomRecord(random))
                .limit(1 + random.nextInt(random.nextBoolean() ? 3 : 150))
                .toList();
    }

    private static SimpleRecord randomRecord(Random random) {
        Header[] headers = Stream.generate(() -> new RecordHeader("né".repeat(random.nextInt(30)), randomField(random)))
                .limit(random.nextInt(3))
                .toArray(Header[]::new);
        long timestampMs = random.nextLong() >>> (1 + random.nextInt(63));
        return new SimpleRecord(timestampMs, randomField(random), randomField(random), headers);
    }

    private static byte[] randomField(Random random) {
        if (random.nextInt(5) == 0) {
            return null;
        }
        byte[] noise = new byte[random.nextInt(70)];
        random.nextBytes(noise);
        return Arrays.copyOf(noise, random.nextInt(50) == 0 ? random.nextInt(20_000) : noise.length);
    }

    private static SimpleRecord toKafka(SerializedRecord record) {
        Header[] headers = record.headers().toList().stream()
                .map(header -> new RecordHeader(header.key(), header.value()))
                .toArray(Header[]::new);
        return new SimpleRecord(record.timestampMs(), record.key(), record.value(), headers);
    }

    private static byte[] bytes(ByteBuffer field) {
        if (field == null) {
            return null;
        }
        byte[] bytes = new byte[field.remaining()];
        field.duplicate().get(bytes);
        return bytes;
    }
}
