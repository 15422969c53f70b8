package dev.waybill.simulation.cluster;

import dev.waybill.simulation.world.Payload;
import dev.waybill.simulation.world.World;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.utils.internals.BufferSupplier;

/**
 * A record batch as a broker sees it.
 *
 * @param ids the numbers of its records
 * @param invalid the positions of the records that a broker refuses
 */
record Batch(
        long producerId,
        short epoch,
        int firstSequence,
        int lastSequence,
        boolean transactional,
        int bytes,
        long maxTimestampMs,
        List<Integer> ids,
        List<Integer> invalid) {
    private static final ThreadLocal<BufferSupplier> BUFFERS = ThreadLocal.withInitial(BufferSupplier::create);

    /** Reads and validates the bytes with Kafka's own decoder. */
    static Batch read(World world, ByteBuffer bytes) {
        MutableRecordBatch batch = MemoryRecords.readableRecords(bytes.slice())
                .batches()
                .iterator()
                .next();
        world.check(batch.isValid() && batch.sizeInBytes() == bytes.remaining(), "A batch is corrupt");
        List<Integer> ids = new ArrayList<>();
        List<Integer> invalid = new ArrayList<>();
        try (var records = batch.streamingIterator(BUFFERS.get())) {
            while (records.hasNext()) {
                Record record = records.next();
                world.check(record.offset() == ids.size() && Payload.isIntact(record.value()), "A record is corrupt");
                if (Payload.isInvalid(record.value())) {
                    invalid.add(ids.size());
                }
                ids.add(Payload.id(record.value()));
            }
        }
        world.check(!ids.isEmpty() && batch.lastOffset() == ids.size() - 1, "A batch has a wrong count");
        world.check(
                !batch.hasProducerId() || (batch.baseSequence() >= 0 && batch.producerEpoch() >= 0),
                "A batch has a negative sequence or epoch");
        return new Batch(
                batch.producerId(),
                batch.producerEpoch(),
                batch.baseSequence(),
                batch.lastSequence(),
                batch.isTransactional(),
                bytes.remaining(),
                batch.maxTimestamp(),
                ids,
                invalid);
    }

    boolean isIdempotent() {
        return producerId >= 0;
    }

    @Override
    public String toString() {
        String numbers =
                isIdempotent() ? " as %d/%d seq %d-%d".formatted(producerId, epoch, firstSequence, lastSequence) : "";
        return "records " + ids + numbers;
    }
}
