package dev.waybill.internal.spool;

import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.SpoolListener;
import dev.waybill.internal.buffer.Mailbox;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.spool.log.SpoolQueue;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.Signal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The spool's state machine. Its driver calls {@link #work} on a thread that may wait for the disk; every other method
 * says which thread may call it.
 */
public final class Spool {
    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);

    /** After this long without a turn, what is kept for reuse is let go. */
    private static final long QUIET_NS = 5000 * Nanos.PER_MS;

    private static final int LARGEST_GROUP_BYTES = 4 << 20;
    private static final int MOST_RECENT_BYTES = 32 << 20;

    /**
     * The outside world.
     *
     * @param wakeUp makes the driver call {@link #work} soon; called from any thread
     * @param partitioner the application's, or null
     */
    public record Environment(
            Disk disk,
            Runnable wakeUp,
            @Nullable Partitioner partitioner,
            @Nullable SpoolListener listener) {}

    private final SharedState shared;
    private final SpoolContext context;
    private final BatchMemory memory;
    private final Feeds feeds;
    private final GroupWriter writer;
    private final List<Drain> drains = new ArrayList<>();
    private final Signal drainEnded = new Signal();
    private final AtomicBoolean watched = new AtomicBoolean();
    private volatile long turnBeganNs = Nanos.NEVER;
    private volatile long turnEndedNs;
    private volatile boolean stopping;
    private volatile boolean stopped;

    /** Opens the spool, and recovers what earlier runs have left. The caller closes the disk if this throws. */
    public Spool(SharedState shared, Environment environment, Executor workers, Random random, SpoolSink sink)
            throws IOException {
        long quarter = shared.settings.batching().memoryBytes() / 4;
        long maxBytes = Objects.requireNonNull(shared.settings.spool()).maxBytes();
        int recentBytes = (int) Math.min(Math.min(quarter, maxBytes), MOST_RECENT_BYTES);
        SpoolLog log = new SpoolLog(environment.disk(), maxBytes, recentBytes, random);
        log.reserve();
        this.shared = shared;
        this.context = new SpoolContext(
                shared, log, workers, random, new SpoolReports(shared, log, environment.listener()), sink);
        this.memory = new BatchMemory(quarter);
        this.feeds = new Feeds(context);
        this.writer = new GroupWriter(context, feeds, Math.min(LARGEST_GROUP_BYTES, recentBytes / 2));
        context.entrance.setClusterId(log.catalog().clusterId());
        List.copyOf(log.catalog().queues()).forEach(this::resume);
        long waiting = context.reports.waitingRecords();
        if (waiting > 0) {
            LOG.info("The spool in {} holds {} record(s) of an earlier run, which go first", log.location(), waiting);
        }
    }

    private void resume(SpoolQueue queue) {
        QueueId id = queue.id();
        if (queue.backlog().records() > 0 || !queue.progress().numbered().isEmpty()) {
            feeds.grew(id);
        }
        long doubtful = queue.countBefore(queue.progress().doubtfulBefore());
        if (doubtful > 0 && id.partition() != QueueId.SET_ASIDE) {
            context.reports.possiblyDuplicated(
                    id.topic(),
                    id,
                    doubtful,
                    "what was known of their delivery is lost, to damage or to a change of cluster");
        }
    }

    public SpoolReports reports() {
        return context.reports;
    }

    public BatchMemory memory() {
        return memory;
    }

    /** Does what is due, and returns when it must be called again, or {@link Nanos#NEVER}. */
    public long work() {
        long nowNs = shared.clock.nanos();
        boolean wasQuiet = nowNs - turnEndedNs >= QUIET_NS;
        turnBeganNs = nowNs;
        if (!watched.get() && watched.compareAndSet(false, true)) {
            context.tell(SpoolSink::watchSpool);
        }
        long nextNs = stopping ? finish() : turn(nowNs);
        turnEndedNs = shared.clock.nanos();
        turnBeganNs = Nanos.NEVER;
        if (wasQuiet && nextNs == Nanos.NEVER) {
            memory.trim();
            shared.budget.pool().shrinkTo(0);
            shared.incomplete.sweep();
            return nextNs;
        }
        return Math.min(nextNs, turnEndedNs + QUIET_NS);
    }

    /** New records come first, since a sender may be waiting for them. */
    private long turn(long beganNs) {
        Mailbox mailbox = context.entrance.mailbox;
        boolean wrote = writer.writeRecords(beganNs, mailbox.takeHurry() || mailbox.isFlushing());
        context.runCommands();
        long nowNs = shared.clock.nanos();
        long feedsNs = feeds.work(nowNs);
        long nextNs = Math.min(feedsNs, writer.maintain(nowNs));
        nextNs = Math.min(nextNs, context.reports.logSetAside(nowNs));
        if (!drains.isEmpty()) {
            endDrains();
        }
        return wrote && !mailbox.isEmpty() ? nowNs : nextNs;
    }

    private void endDrains() {
        for (Drain drain : drains.stream().filter(Drain::isDone).toList()) {
            drains.remove(drain);
            // Behind the listener's calls, so that it has heard of every record by then.
            shared.callbacks.execute(() -> {
                drain.over = true;
                drainEnded.raise();
            });
        }
    }

    private long finish() {
        while (writer.writeRecords(shared.clock.nanos(), true)) {
            context.runCommands();
        }
        context.intake.failAll(closed());
        context.runCommands();
        long unused = context.reports.logSetAside(Nanos.NEVER);
        writer.close();
        release();
        long waiting = context.reports.waitingRecords();
        if (waiting > 0) {
            LOG.warn(
                    "{} record(s) stay in the spool in {}. The next producer on that folder delivers them, and so does `waybill spool drain`",
                    waiting,
                    context.log.location());
        }
        return Nanos.NEVER;
    }

    private KafkaException closed() {
        String shortage = context.entrance.shortage();
        return new KafkaException("The producer was closed while the record waited for "
                + (shortage != null ? shortage : "the disk of the spool in " + context.log.location()));
    }

    /** Ends every wait for the spool. A driver that is dying calls this, and closes the disk itself. */
    public void release() {
        stopped = true;
        context.codecs.close();
        memory.trim();
        drainEnded.raise();
    }

    /** True once the folder is given up, after which the driver ends. */
    public boolean isStopped() {
        return stopped;
    }

    /** Any thread but the callbacks'. Waits until what is on disk now has left, and reports on the time since the last call. */
    public FlushReport drain(long deadlineNs) throws InterruptedException {
        Drain drain = new Drain(context.log.catalog());
        context.post(() -> {
            drain.begin();
            drains.add(drain);
        });
        try {
            boolean unused = drainEnded.await(() -> drain.over || stopped, shared.clock, deadlineNs);
        } finally {
            context.post(() -> drains.remove(drain));
        }
        return context.reports.report();
    }

    /** Network thread. Remembers the cluster, before the first batch for it is numbered. */
    public void setClusterId(String id) {
        context.entrance.setClusterId(id);
        context.post(() -> context.log.setClusterId(id));
    }

    /** Network thread. Memory for batches has been released. */
    public void wakeUp() {
        context.entrance.mailbox.wakeEngine();
    }

    /** Network thread. Syncs what senders have handed over, and ends. */
    public void stop() {
        stopping = true;
        wakeUp();
    }

    /** Network thread. Fails what has no verdict yet, since the producer cannot wait for the disk any longer. */
    public void failUnsynced() {
        context.intake.failAll(closed());
    }

    /** Network thread. The engine has died, and gives the remaining verdicts itself. */
    public void abandon() {
        context.intake.abandon();
        stop();
    }

    /** Network thread. Since when the present turn has lasted, or {@link Nanos#NEVER}. */
    public long turnBeganNs() {
        return turnBeganNs;
    }

    public String location() {
        return context.log.location();
    }

    /**
     * Network thread. Keeps the deadlines that a disk which hangs would let pass, and says whether to call again soon.
     * If not, the sink will hear when there is cause to.
     */
    public boolean watch(long nowNs, long intervalNs) {
        if (turnBeganNs != Nanos.NEVER) {
            context.intake.expire(nowNs, location());
        } else if (nowNs - turnEndedNs > intervalNs && context.entrance.shortage() == null) {
            watched.set(false);
            return turnBeganNs != Nanos.NEVER && watched.compareAndSet(false, true);
        }
        return true;
    }
}
