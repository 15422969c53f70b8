package dev.waybill.simulation.spool;

import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.Health;
import dev.waybill.delivery.SpoolListener;
import dev.waybill.delivery.SpoolStatus;
import dev.waybill.internal.caller.Flusher;
import dev.waybill.internal.caller.RecordSender;
import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.engine.Engine;
import dev.waybill.internal.engine.ProducerCore;
import dev.waybill.internal.link.StateMachine;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.plugin.Plugins;
import dev.waybill.internal.spool.Spool;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.SharedPlugins;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.cluster.ModelNetwork;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.World;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongSupplier;

/** One run of a process with a spool: the real producer, with its threads replaced by events that end when it dies. */
final class SpoolProcess {
    final Settings settings;
    final SimulatedDisk.Mount disk;
    final RecordSender<byte[], byte[]> sender;

    private final World world;
    private final ModelNetwork network;
    private final ProducerCore core;
    private final Spool spool;
    private final Callbacks callbacks = new Callbacks();
    private final Turns networkThread = new Turns(this::networkTurn);
    private final Turns spoolThread = new Turns(this::spoolTurn);

    /**
     * Starts the process. It throws if that dies, or cannot open its spool.
     *
     * @param reachable null if no broker can be reached
     */
    SpoolProcess(
            World world,
            Cluster reachable,
            Settings settings,
            SimulatedDisk.Mount disk,
            LongSupplier epochMs,
            SpoolListener listener) {
        this.world = world;
        this.settings = settings;
        this.disk = disk;
        this.network = new ModelNetwork(world, reachable, this::onLinkEvent);
        Plugins<byte[], byte[]> plugins = SharedPlugins.draw(world.random());
        ProducerCore.Environment environment = new ProducerCore.Environment(
                new VirtualClock(epochMs),
                network,
                networkThread::wakeUp,
                callbacks,
                task -> later(world.random().spanNs(world.injects(Fault.SLOW_WORKERS) ? 1_500 : 1), task),
                new Random(world.random().seed()));
        try {
            core = ProducerCore.assemble(
                    settings,
                    List.of(new Endpoint(-1, "bootstrap.invalid", 9092, null)),
                    environment,
                    ProducerListener.NONE,
                    clusterId -> {},
                    new Spool.Environment(disk, spoolThread::wakeUp, plugins.partitioner(), listener));
        } catch (RuntimeException failure) {
            disk.kill();
            throw failure;
        }
        spool = core.engine().spool();
        sender = new RecordSender<>(core.shared(), plugins);
        disk.setRunning();
        networkThread.wakeUp();
        spoolThread.wakeUp();
    }

    SpoolStatus status() {
        return spool.reports().status(List.of());
    }

    Health health() {
        return core.engine().health();
    }

    FlushReport drain(long limitNs) {
        return new Flusher(core.shared()).drain(spool, limitNs);
    }

    int turns() {
        return networkThread.count + spoolThread.count;
    }

    long memoryInUse() {
        return core.shared().budget.usedBytes() + spool.memory().usedBytes();
    }

    /** Closes as WaybillProducer does. The process may still die meanwhile. */
    void close(long limitNs) {
        Engine engine = core.engine();
        if (limitNs > 0) {
            engine.close();
            world.runUntil(() -> engine.isStopped() || disk.isDead(), limitNs);
        }
        engine.closeNow();
        world.runUntil(() -> engine.isStopped() || disk.isDead(), 70 * World.MS);
        world.check(engine.isStopped() || disk.isDead(), "The engine outlived close");
        world.runUntil(() -> (spool.isStopped() && callbacks.queued == 0) || disk.isDead(), Nanos.LONGEST);
    }

    /** Ends the process. What it has written to its sockets may still arrive. */
    void kill() {
        disk.kill();
        network.close();
    }

    private void later(long delayNs, Runnable action) {
        world.after(delayNs, () -> {
            if (!disk.isDead()) {
                action.run();
            }
        });
    }

    private void onLinkEvent(Runnable event) {
        if (!disk.isDead()) {
            core.engine().setTime(world.nowNs());
            event.run();
            networkThread.within(0);
        }
    }

    private long networkTurn() {
        core.engine().setTime(world.nowNs());
        long delayNs = core.engine().work();
        if (core.engine().isStopped()) {
            network.close();
        }
        return delayNs == StateMachine.NO_DEADLINE ? Nanos.NEVER : world.nowNs() + delayNs;
    }

    private long spoolTurn() {
        try {
            return spool.isStopped() ? Nanos.NEVER : spool.work();
        } catch (Crash died) {
            return Nanos.NEVER;
        }
    }

    /** A thread that sleeps until it is woken, or until the time that its last turn returned. */
    private final class Turns {
        private final LongSupplier turn;
        private long nextNs = Nanos.NEVER;
        private boolean busy;
        private boolean woken;
        int count;

        Turns(LongSupplier turn) {
            this.turn = turn;
        }

        void wakeUp() {
            within(world.random().between(1, 100_000));
        }

        void within(long delayNs) {
            long dueNs = world.nowNs() + delayNs;
            woken |= busy;
            if (!busy && dueNs < nextNs) {
                nextNs = dueNs;
                later(delayNs, () -> {
                    if (nextNs == dueNs) {
                        run();
                    }
                });
            }
        }

        private void run() {
            count++;
            nextNs = Nanos.NEVER;
            busy = true;
            woken = false;
            long dueNs = turn.getAsLong();
            busy = false;
            if (woken || dueNs != Nanos.NEVER) {
                within(woken ? 1_000 : Math.max(1_000, dueNs - world.nowNs()));
            }
        }
    }

    private final class VirtualClock implements Clock {
        private final LongSupplier epochMs;

        VirtualClock(LongSupplier epochMs) {
            this.epochMs = epochMs;
        }

        @Override
        public long nanos() {
            return world.nowNs();
        }

        @Override
        public long epochMsSince(long earlierNs) {
            return epochMs.getAsLong();
        }

        @Override
        public void await(CountDownLatch latch, long timeoutNs) {
            world.runUntil(() -> latch.getCount() == 0 || disk.isDead(), timeoutNs);
            if (disk.isDead()) {
                throw new Crash();
            }
        }
    }

    private final class Callbacks extends CallbackExecutor {
        private boolean running;
        int queued;

        @Override
        public void execute(Runnable task) {
            queued++;
            later(20_000, () -> {
                running = true;
                task.run();
                running = false;
                queued--;
            });
        }

        @Override
        public boolean isCurrent() {
            return running;
        }
    }
}
