package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import dev.waybill.internal.spool.format.FormatVersion;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.format.SegmentName;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A spool as it was at one moment, read without its lock and without changing it, even while its owner writes. */
public final class SpoolSnapshot implements AutoCloseable {
    private static final int ATTEMPTS = 20;

    private final Map<String, DiskFile> files = new HashMap<>();
    private final Recovery recovery;
    private final DamageLog damage;
    private final RecordReader reader;
    private long diskBytes;

    private SpoolSnapshot(Disk disk) throws IOException {
        try {
            List<String> names = disk.list();
            if (!FormatVersion.isSpool(names)) {
                throw new IOException("it is not a spool");
            }
            // An open file stays readable when the owner deletes it.
            for (String name : names) {
                if (SegmentName.parse(name) != null || name.equals(Space.RESERVE)) {
                    DiskFile file = disk.open(name);
                    files.put(name, file);
                    diskBytes += file.size();
                }
            }
            Disk held = new HeldFiles(disk, files);
            damage = new DamageLog(held, names, () -> -1);
            recovery = new Recovery(held, names);
            reader = new RecordReader(held, new RecentBytes(0), damage);
            for (SpoolQueue queue : catalog().queues()) {
                reader.findOldest(queue);
            }
        } catch (IOException | RuntimeException failure) {
            close();
            throw failure;
        }
    }

    /** Reads a spool. While it has an owner, a file that changes under the reader looks damaged, and is read again. */
    public static SpoolSnapshot of(Disk disk, boolean hasOwner) throws IOException {
        for (int attempt = 1; ; attempt++) {
            boolean last = !hasOwner || attempt == ATTEMPTS;
            try {
                SpoolSnapshot snapshot = new SpoolSnapshot(disk);
                if (last || !snapshot.recovery.foundDamage()) {
                    snapshot.recovery.reportDamage(snapshot.damage);
                    return snapshot;
                }
                snapshot.close();
            } catch (NoSuchFileException | EOFException changed) {
                if (last) {
                    throw changed;
                }
            }
        }
    }

    public Catalog catalog() {
        return recovery.catalog();
    }

    /** The limit under which the spool was filled. */
    public long maxBytes() {
        return recovery.maxBytesOrDefault();
    }

    public long diskBytes() {
        return diskBytes + damage.keptBytes();
    }

    public long damagedBytes() {
        return damage.damagedBytes();
    }

    /** Reads a topic's waiting records, in an order that keeps that of each key and partition. */
    public void readWaiting(String topic, Consumer<Frame.Records> consumer) throws IOException {
        List<SpoolQueue> queues = catalog().queues().stream()
                .filter(queue -> queue.id().topic().equals(topic) && queue.id().partition() != QueueId.SET_ASIDE)
                .toList();
        // Within a generation, what has been partitioned is older than what has not, which is the first queue.
        Map<SpoolQueue, Long> next = new LinkedHashMap<>();
        for (int i = queues.size() - 1; i >= 0; i--) {
            next.put(queues.get(i), 0L);
        }
        for (long first = lowest(next); first != Long.MAX_VALUE; first = lowest(next)) {
            long end = Generations.firstIndex(Generations.of(first) + 1);
            for (Map.Entry<SpoolQueue, Long> queue : next.entrySet()) {
                queue.setValue(read(queue.getKey(), queue.getValue(), end, consumer));
            }
        }
    }

    public void readSetAside(String topic, Consumer<Frame.Records> consumer) throws IOException {
        long unused = read(catalog().queue(new QueueId(topic, QueueId.SET_ASIDE)), 0, Long.MAX_VALUE, consumer);
    }

    private static long lowest(Map<SpoolQueue, Long> next) {
        return next.entrySet().stream()
                .mapToLong(queue -> queue.getKey().firstFrom(queue.getValue()))
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** Reads the frames that start before {@code end}, and returns the index after them. */
    private long read(SpoolQueue queue, long from, long end, Consumer<Frame.Records> consumer) throws IOException {
        long next = from;
        Frame.Records records = reader.read(queue, next);
        while (records != null && records.first() < end) {
            next = records.end();
            consumer.accept(records);
            records = reader.read(queue, next);
        }
        return next;
    }

    @Override
    public void close() {
        files.values().forEach(DiskFile::close);
    }
}
