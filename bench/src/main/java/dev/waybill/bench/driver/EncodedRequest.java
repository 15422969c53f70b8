package dev.waybill.bench.driver;

import dev.waybill.bench.plan.Corpus.Cursor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** A Produce request with a full batch for each partition, encoded once. Only sequences and checksums ever change. */
final class EncodedRequest {
    /** The last version that names topics. */
    private static final short VERSION = 12;

    static final RequestHeader HEADER = new RequestHeader(ApiKeys.PRODUCE, VERSION, "ceiling", 0);

    private static final int CRC_AT = 17;
    private static final int CHECKED_FROM = 21;
    private static final int SEQUENCE_AT = 53;
    private static final int RECORD_OVERHEAD = 10;

    private final ByteBuffer frame;
    private final List<ByteBuffer> batches;
    private final int recordsPerBatch;
    private final CRC32C crc = new CRC32C();
    private int sequence;

    EncodedRequest(Job job, List<Integer> partitions, int batchSize, long producerId) {
        SimpleRecord[] records = fill(job.cursor(0), batchSize);
        MemoryRecords batch = MemoryRecords.withIdempotentRecords(Compression.NONE, producerId, (short) 0, 0, records);
        TopicProduceData topic = new TopicProduceData().setName(job.topic());
        for (int partition : partitions) {
            topic.partitionData()
                    .add(new PartitionProduceData().setIndex(partition).setRecords(batch));
        }
        ProduceRequestData request =
                new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
        request.topicData().add(topic);
        frame = PlainConnection.frame(HEADER, new ProduceRequest(request, VERSION));
        batches = batchesIn(frame);
        recordsPerBatch = records.length;
    }

    private static SimpleRecord[] fill(Cursor cursor, int batchSize) {
        List<SimpleRecord> records = new ArrayList<>();
        long nowMs = System.currentTimeMillis();
        int size = 0;
        while (size < batchSize) {
            byte[] key = cursor.nextKey();
            byte[] value = cursor.nextValue();
            records.add(new SimpleRecord(nowMs, key, value));
            size += key.length + value.length + RECORD_OVERHEAD;
        }
        return records.toArray(SimpleRecord[]::new);
    }

    /** Kafka's parser does not copy batches, so what it returns are views of the frame. */
    private static List<ByteBuffer> batchesIn(ByteBuffer frame) {
        ByteBuffer body = frame.duplicate().position(Integer.BYTES + HEADER.size());
        return new ProduceRequestData(new ByteBufferAccessor(body), VERSION)
                .topicData().stream()
                        .flatMap(topic -> topic.partitionData().stream())
                        .map(partition -> ((MemoryRecords) partition.records()).buffer())
                        .toList();
    }

    int records() {
        return recordsPerBatch * batches.size();
    }

    /** Numbers the batches to follow the last ones, and returns the frame. */
    ByteBuffer next() {
        for (ByteBuffer batch : batches) {
            batch.putInt(SEQUENCE_AT, sequence);
            crc.reset();
            crc.update(batch.position(CHECKED_FROM));
            batch.putInt(CRC_AT, (int) crc.getValue());
        }
        sequence = (sequence + recordsPerBatch) & Integer.MAX_VALUE;
        return frame.rewind();
    }
}
