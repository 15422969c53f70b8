package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports damage, and keeps the damaged bytes in files of their own so that their segment can go. */
public final class DamageLog {
    private static final Logger LOG = LoggerFactory.getLogger(DamageLog.class);
    private static final String SUFFIX = ".damaged";
    private static final int COPY_BYTES = 64 << 10;

    private final Disk disk;
    private final LongSupplier roomBytes;
    /** The size of each copy. A crash may have cut one short. */
    private final Map<String, Long> kept = new HashMap<>();

    private final AtomicLong keptBytes = new AtomicLong();
    private final AtomicLong damagedBytes = new AtomicLong();
    private final AtomicLong lostRecords = new AtomicLong();

    /** Counts what is kept among these files, and will keep more while there is room. */
    DamageLog(Disk disk, List<String> files, LongSupplier roomBytes) throws IOException {
        this.disk = disk;
        this.roomBytes = roomBytes;
        for (String name : files) {
            if (name.endsWith(SUFFIX)) {
                try (DiskFile file = disk.open(name)) {
                    kept.put(name, file.size());
                    keptBytes.addAndGet(file.size());
                }
            }
        }
        damagedBytes.set(keptBytes.get());
    }

    /** Any thread. What has been found damaged, by this run or by earlier ones whose copies are still there. */
    public long damagedBytes() {
        return damagedBytes.get();
    }

    /** Any thread. The records that this run has counted in the spool and then found unreadable. */
    public long lostRecords() {
        return lostRecords.get();
    }

    long keptBytes() {
        return keptBytes.get();
    }

    /** Reports bytes that cannot be read. {@code records} is how many the catalog had there. */
    void report(Segment segment, int from, int to, long records) {
        String copy = segment.name + "." + from + SUFFIX;
        boolean isNews = kept.getOrDefault(copy, 0L) < Math.max(1, to - from);
        lostRecords.addAndGet(records);
        damagedBytes.addAndGet(isNews ? Math.max(1, to - from) : 0);
        LOG.error(
                "The spool in {} is damaged: {} bytes of {}, from position {}, are not as they were written. {} lost;"
                        + " the rest will be delivered. {}. Check the disk.",
                disk.location(),
                to - from,
                segment.name,
                from,
                records > 0 ? records + " record(s) there are" : "Any records there are",
                !isNews || keep(segment, from, to, copy) ? "The bytes are kept in " + copy : "No copy could be kept");
    }

    private boolean keep(Segment segment, int from, int to, String copy) {
        if (to - from > roomBytes.getAsLong()) {
            return false;
        }
        try (DiskFile source = disk.open(segment.name.toString());
                DiskFile target = disk.create(copy)) {
            long end = Math.min(to, source.size());
            keptBytes.addAndGet(Math.max(0, end - from));
            byte[] bytes = new byte[Math.min(COPY_BYTES, to - from)];
            for (long position = from; position < end; position += bytes.length) {
                int length = (int) Math.min(bytes.length, end - position);
                source.read(position, bytes, 0, length);
                target.write(position - from, bytes, 0, length);
            }
            target.sync();
            disk.syncFolder();
            kept.put(copy, (long) to - from);
            return true;
        } catch (IOException failure) {
            LOG.warn("Could not write {} in {}: {}", copy, disk.location(), failure.toString());
            return false;
        }
    }
}
