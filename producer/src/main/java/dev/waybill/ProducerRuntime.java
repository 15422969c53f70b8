package dev.waybill;

import dev.waybill.delivery.Health;
import dev.waybill.delivery.SpoolStatus;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.completion.CallbackThread;
import dev.waybill.internal.engine.Engine;
import dev.waybill.internal.engine.ProducerCore;
import dev.waybill.internal.metrics.Gauges;
import dev.waybill.internal.metrics.ProducerMetrics;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.net.Bootstrap;
import dev.waybill.internal.net.NetworkLoop;
import dev.waybill.internal.plugin.ClusterListeners;
import dev.waybill.internal.plugin.Plugins;
import dev.waybill.internal.spool.Spool;
import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Gives a {@link ProducerCore} real threads, sockets and a clock, and takes them away again. */
final class ProducerRuntime {
    /** How long past its limit {@code close} waits for the last verdicts, which keeps it within 100 ms of that. */
    private static final long GRACE_NS = 70 * Nanos.PER_MS;

    /** The same for the application's plug-ins, which are closed last. */
    private static final long LAST_GRACE_NS = 85 * Nanos.PER_MS;

    private final AtomicBoolean released = new AtomicBoolean();
    private final String clientId;
    private final Clock clock = Clock.system();
    private final CallbackThread callbacks;
    private final Workers workers;
    private final NetworkLoop loop;
    private final ProducerCore core;
    private final @Nullable SpoolThread spoolThread;

    /** Starts the threads. If it throws, none is left. */
    ProducerRuntime(ProducerConfig config, Settings settings, ProducerMetrics metrics, Plugins<?, ?> plugins) {
        this(config, settings, metrics, plugins, UnaryOperator.identity());
    }

    /** As the other, for a test that makes a spool's disk misbehave. */
    ProducerRuntime(
            ProducerConfig config,
            Settings settings,
            ProducerMetrics metrics,
            Plugins<?, ?> plugins,
            UnaryOperator<Disk> faults) {
        ClusterListeners listeners = plugins.clusterListeners();
        List<Endpoint> bootstrap = Bootstrap.endpoints(config);
        clientId = settings.clientId();
        callbacks = new CallbackThread("waybill-callback-" + clientId, this::crash);
        workers = new Workers("waybill-worker-" + clientId, this::crash);
        loop = new NetworkLoop(config, clientId, metrics);
        Settings.Spool folder = settings.spool();
        SpoolThread owner = null;
        // A thread whose interrupt is pending cannot use a file.
        boolean interrupted = folder != null && Thread.interrupted();
        try {
            owner = folder == null ? null : new SpoolThread("waybill-spool-" + clientId, folder.dir(), faults);
            spoolThread = owner;
            core = ProducerCore.assemble(
                    settings,
                    bootstrap,
                    new ProducerCore.Environment(clock, loop, loop::wakeUp, callbacks, workers, new Random()),
                    metrics,
                    clusterId -> listeners.announce(
                            clusterId, callbacks, settings.delivery().sendWaitNs()),
                    owner == null
                            ? null
                            : new Spool.Environment(
                                    owner.disk(), owner::wakeUp, plugins.partitioner(), plugins.spoolListener()));
            metrics.watch(new BufferGauges(core.shared(), core.engine()));
            loop.start(core.engine());
            if (owner != null) {
                owner.start(Objects.requireNonNull(core.engine().spool()), this::crash);
            }
        } catch (IOException failure) {
            discard(owner);
            throw unusable(Objects.requireNonNull(folder), failure);
        } catch (UncheckedIOException failure) {
            discard(owner);
            throw folder == null ? failure : unusable(folder, Objects.requireNonNull(failure.getCause()));
        } catch (RuntimeException | Error failure) {
            discard(owner);
            throw failure;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void discard(@Nullable SpoolThread owner) {
        loop.discard();
        if (owner != null) {
            owner.discard();
        }
    }

    private static KafkaException unusable(Settings.Spool spool, IOException cause) {
        // The JDK's own exceptions say what is wrong in their names.
        String why = cause.getClass() == IOException.class ? cause.getMessage() : cause.toString();
        return new KafkaException("Cannot use the spool in " + spool.dir() + ": " + why, cause);
    }

    SharedState shared() {
        return core.shared();
    }

    Engine engine() {
        return core.engine();
    }

    private void crash(Throwable cause) {
        engine().crashSoon(cause);
    }

    /**
     * Delivers what it can within the limit and fails the rest. A callback waits neither for that nor for itself. The
     * first call to get that far then runs {@code release}.
     */
    void stop(long limitNs, Runnable release) {
        boolean inCallback = callbacks.isCurrent();
        long deadlineNs = clock.nanos() + (inCallback ? 0 : limitNs);
        try {
            if (limitNs > 0 && !inCallback) {
                engine().close();
                boolean unused = loop.awaitEnd(limitNs);
            }
            engine().closeNow();
            if (loop.awaitEnd(deadlineNs + GRACE_NS - clock.nanos())) {
                if (spoolThread != null) {
                    // A disk may hang for good, and every record has its verdict by now.
                    long diskNs = shared().settings.delivery().timeoutNs();
                    spoolThread.awaitEnd(Math.min(diskNs, deadlineNs + GRACE_NS - clock.nanos()));
                }
                retireThreads();
                workers.awaitEnd(deadlineNs + GRACE_NS - clock.nanos());
                if (!inCallback) {
                    callbacks.awaitEnd(deadlineNs + GRACE_NS - clock.nanos());
                }
            }
        } catch (InterruptedException interrupted) {
            engine().closeNow();
            throw new InterruptException(interrupted);
        } finally {
            retireThreads();
            if (released.compareAndSet(false, true)) {
                if (limitNs == Nanos.LONGEST) {
                    release.run();
                } else {
                    runAside(release, deadlineNs + LAST_GRACE_NS);
                }
            }
        }
    }

    /** A plug-in's {@code close} may wait for a lock that its stuck callback holds, so the caller cannot run it. */
    private void runAside(Runnable release, long deadlineNs) {
        Thread thread = new Thread(release, "waybill-close-" + clientId);
        thread.setDaemon(true);
        thread.start();
        boolean interrupted = Thread.interrupted();
        try {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNs - clock.nanos());
        } catch (InterruptedException again) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void retireThreads() {
        workers.retire();
        callbacks.retire();
    }

    private record BufferGauges(SharedState shared, Engine engine) implements Gauges {
        @Override
        public long bufferTotalBytes() {
            return shared.budget.totalBytes();
        }

        @Override
        public long bufferAvailableBytes() {
            return shared.budget.freeBytes();
        }

        @Override
        public int waitingThreads() {
            return shared.budget.waitingThreads();
        }

        @Override
        public Optional<SpoolStatus> spool(@Nullable String topic) {
            return Optional.ofNullable(engine.spool())
                    .map(spool -> topic == null
                            ? spool.reports().status(List.of())
                            : spool.reports().statusOf(topic));
        }

        @Override
        public Health health() {
            return engine.health();
        }
    }
}
