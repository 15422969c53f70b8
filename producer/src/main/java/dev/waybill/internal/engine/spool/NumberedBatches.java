package dev.waybill.internal.engine.spool;

import dev.waybill.internal.spool.LoadedBatch;
import dev.waybill.internal.spool.PartitionFeed;
import dev.waybill.internal.spool.SpoolReports;
import dev.waybill.internal.spool.format.LogPosition;
import dev.waybill.internal.spool.format.NumberedBatch;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Fetch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * One partition's numbered batches, and the rules by which each reaches the log once.
 *
 * <p>A batch is sent only after the one before it is known to be in the log. One that may be there already is sent again
 * under its old numbers, which the broker recognises while it remembers the producer. When it may have forgotten, or
 * refuses the batch, the log is searched first. Whatever then cannot be proved is sent again and reported.
 */
final class NumberedBatches {
    /** A broker with a low {@code producer.id.expiration.ms} may have forgotten after this long, so the log is asked. */
    private static final long SEARCH_AFTER_MS = 60_000;

    /** Half of the day after which brokers forget by default. From then on only the log's answer is trusted. */
    private static final long DISTRUST_AFTER_MS = 12 * 3_600_000L;

    /** A batch and its history. */
    static final class Batch {
        final NumberedBatch numbers;

        @Nullable
        LoadedBatch content;

        private boolean damaged;
        private boolean inDoubt;
        private boolean reported;

        /** Where the broker put a resend, while the log before that is still to be searched for a first copy; else -1. */
        private long resentAt = -1;

        private Batch(NumberedBatch numbers, boolean inDoubt) {
            this.numbers = numbers;
            this.inDoubt = inDoubt;
        }

        private boolean isAt(Fetch.BatchHeader header) {
            return numbers.producer().equals(header.producer()) && numbers.sequence() == header.sequence();
        }

        private void release() {
            if (content != null) {
                content.release();
                content = null;
            }
        }
    }

    /**
     * Why the next batch cannot be written as it is.
     *
     * @param error the broker's, or NONE if the batch is damaged
     * @param errors the records that are refused for good, by their place in the batch
     */
    record Refusal(ErrorCode error, boolean halve, Map<Integer, String> errors) {
        static Refusal ofNumbers(ErrorCode error) {
            return new Refusal(error, false, Map.of());
        }

        /** Whether the broker compared the numbers. Its other checks come first, and say nothing of earlier attempts. */
        private boolean isAboutNumbers() {
            return error == ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER || error == ErrorCode.UNKNOWN_PRODUCER_ID;
        }
    }

    private final PartitionFeed feed;
    private final SpoolReports reports;
    private final LogSearch.Listener searchListener;
    private final List<Batch> batches = new ArrayList<>(0);
    private LogPosition searchFrom;
    private long deliveredEnd;
    private int round;
    private @Nullable LogSearch search;
    private @Nullable Refusal refusal;

    /** How many at the front the broker has called out of order, so that only a later one's success can settle them. */
    private int skipped;

    NumberedBatches(PartitionFeed feed, SpoolReports reports, LogSearch.Listener searchListener) {
        this.feed = feed;
        this.reports = reports;
        this.searchListener = searchListener;
        this.searchFrom = feed.recovered().searchFrom();
        feed.recovered().numbered().forEach(numbers -> batches.add(new Batch(numbers, true)));
    }

    boolean isEmpty() {
        return batches.isEmpty();
    }

    /** Whether the partition has anything to deliver, numbered or not. */
    boolean hasWork() {
        return !batches.isEmpty() || feed.holdsFrom(deliveredEnd);
    }

    int round() {
        return round;
    }

    void add(List<NumberedBatch> numbered) {
        numbered.forEach(numbers -> batches.add(new Batch(numbers, false)));
    }

    /** Takes a batch's bytes, or null if it is damaged, and says whether they are kept. */
    boolean setContent(NumberedBatch numbers, @Nullable LoadedBatch content) {
        for (Batch batch : batches.subList(skipped, batches.size())) {
            if (batch.numbers.equals(numbers) && batch.content == null) {
                batch.content = content;
                batch.damaged = content == null;
                return true;
            }
        }
        return false;
    }

    /** Frees the bytes of all batches, of which none may be in flight. */
    void releaseContent() {
        batches.forEach(Batch::release);
    }

    /** Says how far the log has got. Nothing may be in doubt. */
    void setLogEnd(long offset) {
        searchFrom = new LogPosition(searchFrom.topicId(), offset);
        feed.setLogEnd(searchFrom);
    }

    /** Takes the topic's id, and says whether that shows it to be a new topic. */
    boolean setTopicId(Uuid id) {
        Uuid known = searchFrom.topicId();
        if (id.equals(Uuid.ZERO_UUID) || id.equals(known)) {
            return false;
        }
        boolean recreated = !known.equals(Uuid.ZERO_UUID);
        searchFrom = new LogPosition(id, recreated ? 0 : searchFrom.offset());
        if (recreated) {
            report(batches, "the topic was deleted and created again, and they may have been in the old one");
            search = null;
            skipped = 0;
        }
        return recreated;
    }

    /** The search that must go on before anything is sent, or null. */
    @Nullable
    LogSearch dueSearch(long nowMs) {
        if (refusal == null && skipped < batches.size() && batches.get(skipped).damaged) {
            refuse(Refusal.ofNumbers(ErrorCode.NONE));
        }
        if (search != null && search.isFinished() && batches.get(0).resentAt >= 0) {
            sending(nowMs);
            deliverUpTo(0, batches.get(0).resentAt);
        }
        if (batches.isEmpty() || !batches.get(0).inDoubt || (refusal == null && ageMs(nowMs) < SEARCH_AFTER_MS)) {
            return null;
        }
        if (search == null) {
            search = new LogSearch(feed.partition(), searchFrom.offset(), searchListener);
        }
        return search.isFinished() ? null : search;
    }

    /**
     * The broker counts from the last batch that it took, which may be any of those in doubt. A clock that was set back,
     * as a power cut does to a machine without a battery, must not make an old batch look new.
     */
    private long ageMs(long nowMs) {
        return batches.stream()
                .filter(batch -> batch.inDoubt)
                .mapToLong(batch -> Math.abs(nowMs - batch.numbers.expiryFromMs()))
                .max()
                .orElse(0);
    }

    /** The search has met a batch. Says whether it is one of these. */
    boolean found(Fetch.BatchHeader header) {
        for (int i = 0; i < batches.size(); i++) {
            if (batches.get(i).isAt(header)) {
                if (header.baseOffset() < batches.get(i).resentAt) {
                    report(
                            batches.subList(i, i + 1),
                            "an earlier attempt arrived late, and the broker forgot it before the resend");
                }
                deliverUpTo(i, header.baseOffset());
                return true;
            }
        }
        return false;
    }

    /** Acts on a refusal once no search is due, and says whether the numbers were dropped. */
    boolean settleRefusal() {
        Refusal cause = refusal;
        if (cause == null) {
            return false;
        }
        refusal = null;
        String obstacle = search == null ? null : search.obstacle();
        boolean laterMayTell = skipped + 1 < batches.size() && batches.get(skipped + 1).inDoubt;
        if (obstacle != null && laterMayTell && cause.error() == ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER) {
            batches.get(skipped++).release();
            return false;
        }
        String what = cause.error() == ErrorCode.NONE
                ? "part of their batch is damaged"
                : "their batch was refused with " + cause.error();
        if (obstacle != null) {
            report(batches, what + ", and " + obstacle);
        } else if (!cause.isAboutNumbers()) {
            report(batches.subList(0, 1), what + ", and an earlier attempt can still reach the log");
        }
        feed.regroup(batches.get(skipped).numbers, cause.halve(), cause.errors());
        releaseContent();
        batches.clear();
        round++;
        skipped = 0;
        search = null;
        return true;
    }

    boolean hasRefusal() {
        return refusal != null;
    }

    /** The batch to send, or null until there is one with its bytes. */
    @Nullable
    Batch next() {
        return skipped < batches.size() && batches.get(skipped).content != null ? batches.get(skipped) : null;
    }

    /** Notes that the {@link #next} batch is leaving. */
    void sending(long nowMs) {
        String obstacle = search == null ? null : search.obstacle();
        if (obstacle != null && ageMs(nowMs) >= DISTRUST_AFTER_MS) {
            report(
                    batches.subList(skipped, skipped + 1),
                    "the broker may have forgotten that it has them, and " + obstacle);
        }
    }

    /** The {@link #next} batch is in the log, at this offset or -1. */
    void acknowledged(long offset) {
        Batch first = batches.get(0);
        if (search != null && search.isFinished() && search.obstacle() == null) {
            // The first was not in the log, so no later one has been sent.
            batches.forEach(batch -> batch.inDoubt &= batch.reported || batch == first);
            if (offset > search.position() && first.inDoubt) {
                first.resentAt = offset;
                search.reopen();
                return;
            }
        }
        deliverUpTo(skipped, offset);
    }

    /** An attempt of the {@link #next} batch has failed. */
    void failed(boolean mayHaveWritten) {
        batches.get(skipped).inDoubt |= mayHaveWritten;
        if (search != null) {
            search.reopen();
        }
    }

    /** The {@link #next} batch cannot be written as it is. */
    void refuse(Refusal cause) {
        refusal = cause;
        failed(false);
    }

    /** A broker appends a producer's batches only in sequence, so a batch in the log proves those before it. */
    private void deliverUpTo(int last, long offset) {
        for (int i = 0; i <= last; i++) {
            Batch batch = batches.remove(0);
            if (i == last && offset >= 0) {
                searchFrom = new LogPosition(searchFrom.topicId(), offset + batch.numbers.count());
            }
            batch.release();
            deliveredEnd = batch.numbers.end();
            feed.delivered(batch.numbers, i == last ? offset : -1, searchFrom);
        }
        refusal = null;
        skipped = 0;
        if (batches.isEmpty() || !batches.get(0).inDoubt) {
            search = null;
        }
    }

    private void report(List<Batch> among, String why) {
        long records = 0;
        for (Batch batch : among) {
            if (batch.inDoubt && !batch.reported) {
                batch.reported = true;
                records += batch.numbers.count();
            }
        }
        if (records > 0) {
            reports.possiblyDuplicated(feed.partition().topic(), feed.partition(), records, why);
        }
    }
}
