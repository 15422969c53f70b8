package dev.waybill.internal.spool;

import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.Catalog;
import dev.waybill.internal.spool.log.Cleaner;
import dev.waybill.internal.spool.log.Space;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.spool.log.UnreadableSegmentException;
import dev.waybill.internal.support.Nanos;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes everything that is due with one sync: new records, moves, and progress. It also keeps senders out while new
 * records do not fit, and has the cleaner return space.
 */
final class GroupWriter {
    private static final Logger LOG = LoggerFactory.getLogger(GroupWriter.class);

    /** How long numbers and moves wait for a group of records to carry them, so that a sender pays for one sync only. */
    private static final long RIDE_ALONG_NS = Nanos.PER_MS;

    /** How long news of deliveries waits. Until it is synced a crash costs only a resend, which the broker drops. */
    private static final long PROGRESS_NS = 100 * Nanos.PER_MS;

    private static final long CLEAN_NS = 100 * Nanos.PER_MS;
    private static final long RETRY_NS = 100 * Nanos.PER_MS;
    private static final long LOG_SPACING_NS = 20_000 * Nanos.PER_MS;

    /** After a group with this many records, more are streaming in, and nobody minds a wait for a larger group. */
    private static final int STREAMING_RECORDS = 256;

    private static final long STREAMING_LINGER_NS = 2 * Nanos.PER_MS;

    /** How soon to look again at a batch whose sender lost its core in the middle of an append. */
    private static final long SEAL_RETRY_NS = Nanos.PER_MS / 10;

    private final SpoolContext context;
    private final SpoolLog log;
    private final Space space;
    private final Intake intake;
    private final Feeds feeds;
    private final Cleaner cleaner;
    private final long groupBytes;

    private long lastRecordsNs = -RIDE_ALONG_NS;
    private long lastGroupNs;
    private long lingerUntilNs;
    private long notBeforeNs;
    private long nextCleanNs;
    private long quietUntilNs;
    private boolean cleanIsDue = true;

    /** Why the last group failed, until one succeeds. */
    private @Nullable IOException failure;

    /** The size of new records for which room is lacking, or 0. */
    private long wantedBytes;

    GroupWriter(SpoolContext context, Feeds feeds, long groupBytes) {
        this.context = context;
        this.log = context.log;
        this.space = log.space();
        this.intake = context.intake;
        this.feeds = feeds;
        this.cleaner = new Cleaner(log);
        this.groupBytes = groupBytes;
    }

    /** Writes a group if senders have records for one, and says whether it did. */
    boolean writeRecords(long nowNs, boolean hurried) {
        if (nowNs < notBeforeNs || (nowNs < lingerUntilNs && !hurried && !context.shared.budget.isWanted())) {
            return false;
        }
        List<ProducerBatch> batches = intake.take(Math.max(1, Math.min(groupBytes, log.segmentRoom())), space::fitsNew);
        if (batches.isEmpty()) {
            return false;
        }
        int records =
                batches.stream().mapToInt(batch -> batch.builder().count()).sum();
        long bytes = batches.stream().mapToLong(batch -> batch.builder().size()).sum();
        write(batches, false);
        lastRecordsNs = lastGroupNs;
        lingerUntilNs =
                records >= STREAMING_RECORDS && bytes < groupBytes / 2 && !hurried ? nowNs + STREAMING_LINGER_NS : 0;
        return true;
    }

    /** Does whatever else is due, and returns when more will be. */
    long maintain(long nowNs) {
        long groupNs = Math.max(notBeforeNs, groupDueNs());
        if (nowNs >= groupNs) {
            if (cleaner.hasChosen() || !writeRecords(nowNs, false)) {
                write(List.of(), cleaner.hasChosen());
            }
            // While a backlog drains, a group may be due in every turn.
            long unused = admit(context.shared.clock.nanos());
            return nowNs;
        }
        long cleanNs = cleanIsDue ? nextCleanNs : Math.max(nextCleanNs, cleaner.nextNs());
        if (nowNs >= cleanNs && !log.hasUnsaved()) {
            clean(nowNs);
            return nowNs;
        }
        return Math.min(Math.min(groupNs, log.hasUnsaved() ? Nanos.NEVER : cleanNs), admit(nowNs));
    }

    private long groupDueNs() {
        if (cleaner.hasChosen()) {
            return 0;
        } else if (feeds.hasUnsynced()
                || context.moves.values().stream().anyMatch(move -> space.fitsMoved(move.bytes()))) {
            return Math.max(lastRecordsNs + RIDE_ALONG_NS, lingerUntilNs);
        }
        // Only a group that succeeds shows that a failure is over.
        return log.hasUnsaved() || failure != null
                ? lastGroupNs + (isPressed() ? RIDE_ALONG_NS : PROGRESS_NS)
                : Nanos.NEVER;
    }

    private boolean isPressed() {
        return wantedBytes > 0
                || space.isLow()
                || context.moves.values().stream().anyMatch(move -> !space.fitsMoved(move.bytes()));
    }

    /** Says whether senders must wait for room, fails those who have waited long enough, and returns when to look again. */
    private long admit(long nowNs) {
        long nextBytes = intake.nextBytes();
        // Without a batch in hand, room for a small one lets senders try.
        long bytes = nextBytes > 0 ? nextBytes : Math.min(wantedBytes, space.segmentBytes() / 2);
        if (failure == null && (bytes == 0 || space.fitsNew(bytes))) {
            wantedBytes = 0;
            context.entrance.setShortage(null);
            return nextBytes == 0 ? Nanos.NEVER : Math.max(lingerUntilNs, nowNs + SEAL_RETRY_NS);
        }
        cleanIsDue |= wantedBytes == 0 || space.isLow();
        wantedBytes = Math.max(1, bytes);
        String shortage = describeShortage();
        context.entrance.setShortage(shortage);
        long overdueNs = intake.refuseOverdue(nowNs, shortage);
        return cleanIsDue ? Math.min(overdueNs, Math.max(nextCleanNs, nowNs + Nanos.PER_MS)) : overdueNs;
    }

    private String describeShortage() {
        if (failure != null) {
            return "the disk of the spool in " + log.location() + " to work again: " + failure;
        } else if (space.isDiskFull()) {
            return "room in the spool in " + log.location() + ": its disk is full. Free some space there";
        }
        return "room in the spool in " + log.location() + ": it is full. See health() for what its records wait for, or"
                + " raise waybill.spool.max.bytes";
    }

    private void write(List<ProducerBatch> batches, boolean copying) {
        List<Frame.Records> frames = new ArrayList<>();
        List<Move> moved = new ArrayList<>();
        try {
            if (copying) {
                cleaner.copy(context.shared.clock.nanos());
            } else {
                log.begin();
                appendRecords(batches, frames);
                appendMoves(moved, frames);
            }
            log.commit();
        } catch (UnreadableSegmentException unread) {
            log.abort();
            cleanIsDue = true;
            LOG.error(
                    "Could not read the spool in {} to free space, and will try again: {}",
                    log.location(),
                    unread.getMessage());
            return;
        } catch (IOException unwritten) {
            if (log.abort()) {
                intake.putBack();
            } else {
                intake.doubt(inDoubt(unwritten));
            }
            failed(unwritten);
            return;
        }
        List<QueueId> wereEmpty = frames.stream()
                .map(Frame.Records::queue)
                .filter(id -> log.catalog().queue(id).backlog().records() == 0)
                .toList();
        try {
            log.sync();
        } catch (IOException unsynced) {
            intake.doubt(inDoubt(unsynced));
            failed(unsynced);
            return;
        }
        if (!moved.isEmpty() || !wereEmpty.isEmpty()) {
            context.reports.noteProgress();
        }
        intake.succeed();
        synced(frames, moved);
    }

    private void appendRecords(List<ProducerBatch> batches, List<Frame.Records> frames) throws IOException {
        Catalog catalog = log.catalog();
        long nowMs = context.epochMs();
        for (ProducerBatch batch : batches) {
            TopicPartition partition = batch.partitionBuffer().partition();
            QueueId id = new QueueId(partition.topic(), partition.partition());
            long generation = catalog.generation() + (id.partition() == QueueId.UNPARTITIONED ? 0 : 1);
            long first =
                    catalog.queue(id).takeIndexes(generation, batch.builder().count());
            Frame.Records frame =
                    new Frame.Records(id, first, nowMs, "", batch.builder().encoded());
            log.append(frame);
            frames.add(frame);
        }
    }

    private void appendMoves(List<Move> moved, List<Frame.Records> frames) throws IOException {
        for (Move move : context.moves.values()) {
            if (log.segmentRoom() > 0 && space.fitsMoved(move.bytes())) {
                frames.addAll(move.write(log));
                moved.add(move);
            }
        }
    }

    private void synced(List<Frame.Records> frames, List<Move> moved) {
        failure = null;
        feeds.synced();
        log.finishGroup();
        for (Move move : moved) {
            context.moves.remove(move.source);
            feeds.grew(move.source.id());
        }
        for (Frame.Records frame : frames) {
            feeds.grew(frame.queue());
            if (frame.queue().partition() == QueueId.SET_ASIDE) {
                context.reports.setAside(frame);
            }
        }
        lastGroupNs = context.shared.clock.nanos();
        cleanIsDue = true;
        // Under load, progress is saved for this instant only.
        if (lastGroupNs >= nextCleanNs || isPressed()) {
            clean(lastGroupNs);
        }
    }

    private void clean(long nowNs) {
        cleanIsDue = false;
        nextCleanNs = nowNs + CLEAN_NS;
        try {
            cleaner.clean(nowNs, isPressed());
        } catch (IOException undeleted) {
            cleanIsDue = true;
            logFailure(undeleted, nowNs);
        }
        space.restoreReserve();
    }

    private KafkaException inDoubt(IOException cause) {
        return new KafkaException(
                "The spool in " + log.location() + " could not make sure of a write: " + cause, cause);
    }

    private void failed(IOException cause) {
        lastGroupNs = context.shared.clock.nanos();
        notBeforeNs = lastGroupNs + RETRY_NS;
        failure = cause;
        log.releaseReserve();
        cleanIsDue = true;
        logFailure(cause, lastGroupNs);
    }

    private void logFailure(IOException cause, long nowNs) {
        if (nowNs >= quietUntilNs) {
            quietUntilNs = nowNs + LOG_SPACING_NS;
            LOG.error("Could not write to the spool in {}, and will try again: {}", log.location(), cause.toString());
        }
    }

    /** Saves the progress, deletes what is no longer needed, and gives up the folder. */
    void close() {
        try (log) {
            cleaner.cleanNow(false);
        } catch (IOException unsaved) {
            LOG.warn(
                    "The spool in {} did not close cleanly, which loses no record: {}",
                    log.location(),
                    unsaved.toString());
        }
    }
}
