package dev.waybill.internal.spool;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.SegmentName;
import dev.waybill.internal.spool.log.Cleaner;
import dev.waybill.internal.spool.log.RecordReader;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.spool.log.SpoolQueue;
import dev.waybill.internal.wire.batch.ProducerId;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.zip.CRC32C;
import org.apache.kafka.common.record.internal.MemoryRecords;

/**
 * Jazzer's target. An input that starts with an even byte is damage to the spool of version 1, after which only records
 * that were written may come out. Any other is a segment that is given true checksums, so that it reaches the code behind
 * them, after which only batches that Kafka can decode may come out.
 */
public final class SpoolFuzzer {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** Room for fixed buffers and stack traces. */
    private static final int FIXED_ALLOWANCE = 4 << 20;

    private static final Set<String> WRITTEN = Set.of(
            "orders-0 at 0 0=delivered",
            "orders-0 at 1 1=in doubt",
            "orders-1 at 2 2=with headers trace:é empty:null",
            "orders-1 at 3 3=null",
            "orders-1 at 4 4=refused",
            "orders-0 at 5 null=names a partition",
            "audit-null at 6 5=no partition yet");

    private SpoolFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        long allowance = FIXED_ALLOWANCE + 4096L * input.length;
        // Loading and instrumenting a class allocates too, but only once.
        if (allocatedByReading(input) >= allowance) {
            assertThat(allocatedByReading(input)).isLessThan(allowance);
        }
    }

    private static long allocatedByReading(byte[] input) throws IOException {
        Map<String, byte[]> files = Version1.files();
        boolean forged = input.length > 0 && input[0] % 2 != 0;
        if (forged) {
            files.put(Version1.TORN, withTrueChecksums(Arrays.copyOfRange(input, 1, input.length)));
        } else {
            damage(files, input);
        }
        long before = THREADS.getCurrentThreadAllocatedBytes();
        // The second time it reads what the first has repaired.
        for (int run = 0; run < 2; run++) {
            try (SpoolLog log = new SpoolLog(new MemoryDisk(files), 1 << 20, 0, new Random(run))) {
                for (SpoolQueue queue : log.catalog().queues()) {
                    readAll(log.reader(), queue, forged);
                }
                new Cleaner(log).cleanNow(true);
            }
        }
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    /** Each four bytes choose a file, a position, and the bits to flip there; with none, the file is cut there. */
    private static void damage(Map<String, byte[]> files, byte[] input) {
        for (ByteBuffer steps = ByteBuffer.wrap(input).position(Math.min(1, input.length)); steps.remaining() >= 4; ) {
            String name = steps.get() % 2 == 0 ? Version1.SEALED : Version1.TORN;
            byte[] file = files.get(name);
            int position = Short.toUnsignedInt(steps.getShort()) % Math.max(1, file.length);
            byte bits = steps.get();
            if (bits == 0 || file.length == 0) {
                files.put(name, Arrays.copyOf(file, position));
            } else {
                file[position] ^= bits;
            }
        }
    }

    /** Written from docs/spool-format.md, and not with the code under test. */
    private static byte[] withTrueChecksums(byte[] segment) {
        ByteBuffer frames = ByteBuffer.wrap(segment);
        int salt = SegmentName.parse(Version1.TORN).salt();
        for (int at = 0; at + 13 <= segment.length; ) {
            int length = frames.getInt(at + 1);
            boolean fits = length >= 0 && length <= segment.length - at - 13;
            frames.putInt(at + 5, fits ? crc(frames.slice(at + 13, length)) : 0);
            frames.putInt(
                    at + 9,
                    crc(ByteBuffer.allocate(17)
                            .putInt(salt)
                            .putInt(at)
                            .put(segment, at, 9)
                            .flip()));
            at += 13 + (fits ? length : 0);
        }
        return segment;
    }

    private static int crc(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    private static void readAll(RecordReader reader, SpoolQueue queue, boolean forged) throws IOException {
        for (Frame.Records frame = reader.read(queue, 0); frame != null; frame = reader.read(queue, frame.end())) {
            List<String> records =
                    frame.toProducerRecords().stream().map(Version1::describe).toList();
            assertThat(forged || WRITTEN.containsAll(records))
                    .as("%s were written", records)
                    .isTrue();
            frame = frame.copy();
            LoadedBatch batch = new LoadedBatch(new BatchMemory(1 << 20).newShare(), RecordBatchBuilder.HEADER_BYTES);
            batch.fill(reader, queue, frame.first(), records.size(), Integer.MAX_VALUE);
            MemoryRecords sent = MemoryRecords.readableRecords(batch.builder().stamp(ProducerId.NONE, -1, false));
            assertThat(sent.records()).hasSameSizeAs(records);
        }
    }
}
