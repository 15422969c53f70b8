package dev.waybill.internal.spool;

import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.log.RecordReader;
import dev.waybill.internal.spool.log.SpoolQueue;
import dev.waybill.internal.wire.batch.EncodedRecords;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import dev.waybill.internal.wire.codec.Codec;
import dev.waybill.internal.wire.codec.Compression;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Records that have been read from the spool into a batch. One thread owns it at a time, and the last must release it. */
public final class LoadedBatch {
    private final BatchMemory.Share memory;
    private final RecordBatchBuilder builder;
    private long acceptedMs;

    LoadedBatch(BatchMemory.Share memory, int expectedBytes) {
        this.memory = memory;
        this.builder = new RecordBatchBuilder(memory.take(expectedBytes));
    }

    public RecordBatchBuilder builder() {
        return builder;
    }

    /** When its first record was accepted. */
    public long acceptedMs() {
        return acceptedMs;
    }

    /** Adds consecutive records from an index on, until it has so many, or so large a size. A first record always fits. */
    void fill(RecordReader reader, SpoolQueue queue, long first, long mostRecords, int mostBytes) throws IOException {
        while (builder.count() < mostRecords && queue.firstFrom(first + builder.count()) == first + builder.count()) {
            Frame.Records frame = reader.read(queue, first + builder.count());
            if (frame == null || frame.first() != first + builder.count()) {
                return;
            }
            acceptedMs = builder.count() == 0 ? frame.acceptedMs() : acceptedMs;
            for (EncodedRecords.Cursor record = frame.records().cursor();
                    builder.count() < mostRecords && record.next(); ) {
                int size = builder.size() + record.maxSize();
                if (size > mostBytes && builder.count() > 0) {
                    return;
                } else if (size > builder.capacity()) {
                    memory.give(builder.moveTo(
                            memory.take(Math.max(size, Math.min(mostBytes, 2 * builder.capacity())))));
                }
                record.appendTo(builder, builder.count());
            }
        }
    }

    void compress(Compression kind, Codec codec) {
        ByteBuffer compressed = builder.compressedBy(codec);
        if (compressed != null) {
            builder.replaceRecords(kind, compressed);
        }
    }

    public void release() {
        memory.give(builder.detach());
    }
}
