package dev.waybill.internal.spool;

import dev.waybill.delivery.SpoolStatus;
import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.FolderLock;
import dev.waybill.internal.spool.disk.LocalDisk;
import dev.waybill.internal.spool.format.FormatVersion;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.LogPosition;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.Catalog;
import dev.waybill.internal.spool.log.Cleaner;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.spool.log.SpoolQueue;
import dev.waybill.internal.spool.log.SpoolSnapshot;
import dev.waybill.internal.support.Clock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A spool as the command line sees it, without a producer. To deliver one, make a producer on its folder and call {@code
 * drain}. Every IOException's message can follow "cannot use the spool in DIR: ".
 */
public final class SpoolFolder {
    /**
     * What a folder holds.
     *
     * @param spool only topics that have records; what belongs to a run is empty or zero
     * @param maxBytes the limit under which it was filled
     * @param clusterId empty until a cluster has been reached
     * @param owner the id of the process that has it open, if one does
     */
    public record Status(SpoolStatus spool, long maxBytes, String clusterId, OptionalLong owner) {}

    private SpoolFolder() {}

    /** Looks without taking the lock or changing anything. */
    public static Status status(Path folder) throws IOException {
        try (SpoolSnapshot snapshot = snapshot(folder)) {
            SpoolStatus spool =
                    new SpoolStatus(snapshot.diskBytes(), false, snapshot.damagedBytes(), topics(snapshot.catalog()));
            return new Status(spool, snapshot.maxBytes(), snapshot.catalog().clusterId(), FolderLock.holder(folder));
        }
    }

    /**
     * Reads the waiting records, topic by topic, in an order that keeps that of each key and partition. It takes no lock
     * and changes nothing. Those that were on their way when the owner stopped may be in Kafka too.
     *
     * @return the bytes that are damaged
     */
    public static long exportWaiting(Path folder, Consumer<ProducerRecord<byte[], byte[]>> consumer)
            throws IOException {
        return export(folder, false, (record, error) -> consumer.accept(record));
    }

    /** As {@link #exportWaiting}, for the records that are set aside, each with its error. */
    public static long exportSetAside(Path folder, BiConsumer<ProducerRecord<byte[], byte[]>, String> consumer)
            throws IOException {
        return export(folder, true, consumer);
    }

    private static long export(
            Path folder, boolean setAside, BiConsumer<ProducerRecord<byte[], byte[]>, String> consumer)
            throws IOException {
        Consumer<Frame.Records> unpack =
                frame -> frame.toProducerRecords().forEach(record -> consumer.accept(record, frame.error()));
        try (SpoolSnapshot snapshot = snapshot(folder)) {
            for (SpoolStatus.Topic topic : topics(snapshot.catalog())) {
                if (setAside) {
                    snapshot.readSetAside(topic.name(), unpack);
                } else {
                    snapshot.readWaiting(topic.name(), unpack);
                }
            }
            return snapshot.damagedBytes();
        }
    }

    /** Removes the set-aside records of one topic, or with null of all, and returns how many. It takes the lock. */
    public static long discardSetAside(Path folder, @Nullable String topic) throws IOException {
        return discard(
                folder,
                id -> id.partition() == QueueId.SET_ASIDE
                        && (topic == null || id.topic().equals(topic)));
    }

    /** Removes a topic's waiting records, and returns how many. It takes the lock. */
    public static long discardWaiting(Path folder, String topic) throws IOException {
        return discard(
                folder, id -> id.partition() != QueueId.SET_ASIDE && id.topic().equals(topic));
    }

    private static long discard(Path folder, Predicate<QueueId> chosen) throws IOException {
        try (SpoolLog log = own(folder)) {
            long records = 0;
            for (SpoolQueue queue : log.catalog().queues()) {
                if (chosen.test(queue.id()) && queue.backlog().records() > 0) {
                    records += queue.backlog().records();
                    log.setProgress(
                            queue,
                            queue.progress()
                                    .withNumbered(List.of())
                                    .withDone(queue.backlog().end()));
                }
            }
            new Cleaner(log).cleanNow(true);
            return records;
        }
    }

    /**
     * Lets the next producer send to whichever cluster it reaches. The records that were on their way to the old one
     * will be counted as possibly duplicated. It takes the lock.
     */
    public static void forgetCluster(Path folder) throws IOException {
        try (SpoolLog log = own(folder)) {
            for (SpoolQueue queue : log.catalog().queues()) {
                Frame.Progress progress = queue.progress();
                log.setProgress(
                        queue,
                        progress.withDoubtfulBefore(progress.numberedEnd())
                                .withNumbered(List.of())
                                .withSearchFrom(LogPosition.START));
            }
            log.setClusterId("");
            new Cleaner(log).cleanNow(false);
        }
    }

    private static List<SpoolStatus.Topic> topics(Catalog catalog) {
        Clock clock = Clock.system();
        return catalog.topics(clock.epochMsSince(clock.nanos())).stream()
                .filter(topic -> topic.records() + topic.setAside() > 0)
                .toList();
    }

    private static SpoolSnapshot snapshot(Path folder) throws IOException {
        checkIsSpool(folder);
        return SpoolSnapshot.of(
                LocalDisk.readOnly(folder), FolderLock.holder(folder).isPresent());
    }

    private static SpoolLog own(Path folder) throws IOException {
        checkIsSpool(folder);
        Disk disk = LocalDisk.own(folder);
        try {
            SpoolLog log = new SpoolLog(disk, SpoolLog.LAST_LIMIT, 0, new Random());
            // These changes only free space, and must work on a full disk.
            log.releaseReserve();
            return log;
        } catch (IOException | RuntimeException failure) {
            disk.close();
            throw failure;
        }
    }

    /** Throws unless the folder exists and is a spool that this release can read. */
    public static void checkIsSpool(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException("there is no such folder");
        } else if (!FormatVersion.isSpool(LocalDisk.readOnly(folder).list())) {
            throw new IOException("it is not a spool");
        }
    }
}
