package dev.waybill.internal.spool;

import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.buffer.SpoolEntrance;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.spool.log.SpoolQueue;
import dev.waybill.internal.wire.codec.CodecPool;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * What the parts of a spool work with. It is confined to the spool's thread, except where a method says otherwise.
 */
final class SpoolContext {
    private static final int MOST_MOVES = 4;

    final SharedState shared;
    final SpoolEntrance entrance;
    final SpoolLog log;
    final Executor workers;
    final Random random;
    final Intake intake;
    final SpoolReports reports;
    final CodecPool codecs;

    /** The moves that wait for a group, at most one for a queue. */
    final Map<SpoolQueue, Move> moves = new LinkedHashMap<>();

    /** The moves that workers are preparing. */
    int movesBegun;

    private final SpoolSink sink;
    private final Queue<Runnable> commands = new ConcurrentLinkedQueue<>();

    SpoolContext(
            SharedState shared, SpoolLog log, Executor workers, Random random, SpoolReports reports, SpoolSink sink) {
        Settings.Batching batching = shared.settings.batching();
        this.shared = shared;
        this.entrance = Objects.requireNonNull(shared.spool);
        this.log = log;
        this.workers = workers;
        this.random = random;
        this.intake = new Intake(shared, entrance);
        this.reports = reports;
        this.codecs = new CodecPool(batching.compression(), batching.compressionLevel());
        this.sink = sink;
    }

    /** Any thread. Runs a task on the spool's thread. */
    void post(Runnable task) {
        commands.add(task);
        entrance.mailbox.wakeEngine();
    }

    /** Runs the tasks that had been posted before this call. */
    void runCommands() {
        for (int left = commands.size(); left > 0; left--) {
            commands.remove().run();
        }
    }

    /** Any thread. Tells the engine, on its thread. */
    void tell(Consumer<SpoolSink> message) {
        shared.mailbox.post(() -> message.accept(sink));
    }

    long epochMs() {
        return shared.clock.epochMsSince(shared.clock.nanos());
    }

    /**
     * Whether a move from this queue may be prepared now. Each holds its records in memory, and those that it sets aside
     * stay there until the listener has heard of them.
     */
    boolean hasRoomForMove(SpoolQueue source) {
        return !moves.containsKey(source) && moves.size() + movesBegun < MOST_MOVES && !reports.isListenerBehind();
    }

    /** How much is moved from one queue at a time. */
    int moveBytes() {
        return (int) Math.min(
                Math.min(1 << 20, log.space().segmentBytes() / 4),
                shared.settings.batching().memoryBytes() / 32);
    }
}
