package dev.waybill.simulation;

import dev.waybill.delivery.FlushReport;
import dev.waybill.internal.caller.Flusher;
import dev.waybill.internal.caller.RecordSender;
import dev.waybill.internal.caller.TransactionCalls;
import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.engine.Engine;
import dev.waybill.internal.engine.ProducerCore;
import dev.waybill.internal.link.StateMachine;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.cluster.ModelNetwork;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.World;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.KafkaException;

/**
 * The real producer with its threads replaced by events. The application is the only real thread, and while it waits
 * in a call, that wait runs the rest of the world.
 */
final class SimulatedProducer {
    final ProducerCore core;
    final RecordSender<byte[], byte[]> sender;
    final Flusher flusher;
    final TransactionCalls transactions;
    final ProduceMonitor monitor;

    private final World world;
    private final Engine engine;
    private final ModelNetwork network;
    private final CallbackQueue callbacks = new CallbackQueue();
    private Runnable afterTurn = () -> {};
    private FlushReport reported = new FlushReport(0, 0, 0, 0);
    private long nextTurnNs = Nanos.NEVER;
    private long nextReadLagNs;
    private int turns;

    SimulatedProducer(World world, Cluster cluster, Settings settings) {
        this.world = world;
        network = new ModelNetwork(world, cluster, this::onLinkEvent);
        monitor = new ProduceMonitor(world, network, settings, () -> report().unknown());
        Random engineRandom = new Random(world.random().seed());
        core = ProducerCore.assemble(
                settings,
                List.of(new Endpoint(-1, "bootstrap.invalid", 9092, null)),
                new ProducerCore.Environment(
                        new VirtualClock(), monitor, this::wakeUp, callbacks, this::onWorker, engineRandom),
                ProducerListener.NONE,
                clusterId -> {});
        engine = core.engine();
        sender = new RecordSender<>(core.shared(), SharedPlugins.draw(world.random()));
        flusher = new Flusher(core.shared());
        transactions = new TransactionCalls(core.shared(), engine.transactions());
        wakeUp();
    }

    void afterEachTurn(Runnable action) {
        afterTurn = action;
    }

    /** How often the engine has been given the network thread. */
    int turns() {
        return turns;
    }

    /** The verdicts that have been decided so far, whether or not their callbacks have run. */
    FlushReport report() {
        FlushReport since = core.shared().incomplete.report();
        reported = new FlushReport(
                reported.written() + since.written(),
                reported.notWritten() + since.notWritten(),
                reported.unknown() + since.unknown(),
                since.pending());
        return reported;
    }

    /** Makes the next call behave as one that read the clock {@code lagNs} ago and has been descheduled since. */
    void backdateNextCall(long lagNs) {
        nextReadLagNs = lagNs;
    }

    boolean inCallback() {
        return callbacks.isCurrent();
    }

    boolean isAlive() {
        try {
            core.shared().sendState.checkAlive();
            return true;
        } catch (KafkaException | IllegalStateException closedOrFailed) {
            return false;
        }
    }

    /** Closes as WaybillProducer does: gently until the limit, and then by force. */
    void close(long limitNs) {
        if (limitNs > 0) {
            engine.close();
            world.runUntil(engine::isStopped, limitNs);
        }
        engine.closeNow();
        world.runUntil(engine::isStopped, 100 * World.MS);
        world.check(engine.isStopped(), "The engine outlived close");
    }

    /** Closes, or dies, in the middle of whatever the application is doing. */
    void endFromAnotherThread() {
        world.trace("another thread ends the producer");
        Runnable crash = () -> engine.crashSoon(new IllegalStateException("a simulated crash"));
        world.random()
                .pick(List.<Runnable>of(engine::close, engine::closeNow, crash))
                .run();
    }

    private void wakeUp() {
        turnWithin(world.random().between(0, 100_000));
    }

    private void onLinkEvent(Runnable event) {
        engine.setTime(world.nowNs());
        event.run();
        afterTurn.run();
        turnWithin(0);
    }

    private void onWorker(Runnable task) {
        world.after(world.random().spanNs(world.injects(Fault.SLOW_WORKERS) ? 1_500 : 1), task);
    }

    private void turnWithin(long delayNs) {
        long dueNs = world.nowNs() + delayNs;
        if (dueNs < nextTurnNs) {
            nextTurnNs = dueNs;
            world.after(delayNs, () -> {
                if (nextTurnNs == dueNs && !engine.isStopped()) {
                    turn();
                }
            });
        }
    }

    private void turn() {
        turns++;
        nextTurnNs = Nanos.NEVER;
        engine.setTime(world.nowNs());
        long delayNs = engine.work();
        // Records that were accepted may overdraw the budget while they are being split or moved.
        MemoryBudget budget = core.shared().budget;
        world.check(
                budget.usedBytes() <= budget.totalBytes() * 3 / 2,
                "The buffer has grown to %d bytes",
                budget.usedBytes());
        if (engine.isStopped()) {
            network.close();
        } else if (delayNs != StateMachine.NO_DEADLINE) {
            turnWithin(delayNs);
        }
        afterTurn.run();
    }

    private final class VirtualClock implements Clock {
        @Override
        public long nanos() {
            long readNs = world.nowNs() - nextReadLagNs;
            nextReadLagNs = 0;
            return readNs;
        }

        @Override
        public long epochMsSince(long earlierNs) {
            return 1_700_000_000_000L + world.nowNs() / World.MS;
        }

        @Override
        public void await(CountDownLatch latch, long timeoutNs) {
            world.check(!callbacks.isCurrent(), "A call that must not block did so, in a callback");
            world.runUntil(() -> latch.getCount() == 0, timeoutNs);
        }
    }

    private final class CallbackQueue extends CallbackExecutor {
        private long busyUntilNs;
        private boolean running;

        @Override
        public void execute(Runnable task) {
            long delayNs = world.random().spanNs(world.injects(Fault.SLOW_CALLBACKS) ? 500 : 1) / 4;
            busyUntilNs = Math.max(busyUntilNs, world.nowNs()) + delayNs;
            world.after(busyUntilNs - world.nowNs(), () -> {
                running = true;
                task.run();
                running = false;
            });
        }

        @Override
        public boolean isCurrent() {
            return running;
        }
    }
}
