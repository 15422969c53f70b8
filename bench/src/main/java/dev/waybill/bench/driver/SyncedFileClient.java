package dev.waybill.bench.driver;

import dev.waybill.bench.plan.Corpus.Cursor;
import dev.waybill.bench.plan.SendPattern;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** The least that makes a record durable: one write and one {@code fdatasync}, from one thread. */
final class SyncedFileClient implements Client {
    private static final int OVERWRITTEN_BYTES = 8 << 20;

    private final Job job;
    private final FileChannel file;
    private final boolean overwrites;
    private final ByteBuffer record = ByteBuffer.allocateDirect(4096);
    private long stored;

    /** With {@code overwrite=true} the file never grows, so a sync has no metadata to commit. */
    SyncedFileClient(Map<String, Object> settings, Job job, Path folder) throws IOException {
        this.job = job;
        this.overwrites = "true".equals(settings.get("overwrite"));
        this.file =
                FileChannel.open(folder.resolve("records"), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        if (overwrites) {
            // A page at a time: the kernel may cache a larger write as one unit, and then writes all of it at each
            // sync.
            while (file.position() < OVERWRITTEN_BYTES) {
                file.write(record.clear());
            }
            file.force(true);
        }
    }

    @Override
    public int threads() {
        return 1;
    }

    @Override
    public long send(int thread, SendPattern pattern, BooleanSupplier running) throws IOException {
        Cursor cursor = job.cursor(thread);
        long sent = 0;
        for (; running.getAsBoolean(); sent++) {
            record.clear().put(cursor.nextKey()).put(cursor.nextValue()).flip();
            if (overwrites && file.position() + record.remaining() > OVERWRITTEN_BYTES) {
                file.position(0);
            }
            long startNs = System.nanoTime();
            file.write(record);
            file.force(false);
            job.completions().completed(null, startNs);
            stored += record.hasRemaining() ? 0 : 1;
        }
        return sent;
    }

    @Override
    public void flush() {}

    @Override
    public OptionalLong newlyStored() {
        long records = stored;
        stored = 0;
        return OptionalLong.of(records);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
