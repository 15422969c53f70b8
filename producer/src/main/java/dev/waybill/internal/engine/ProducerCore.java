package dev.waybill.internal.engine;

import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.buffer.SpoolEntrance;
import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.spool.Spool;
import dev.waybill.internal.support.Clock;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A producer without threads, sockets or a clock: what a real one and the simulation have in common. */
public record ProducerCore(SharedState shared, Engine engine) {
    /**
     * The outside world.
     *
     * @param wakeUp makes the driver call {@link Engine#work} soon; called from any thread
     * @param workers run compression and the application's partitioner, never inside the engine
     */
    public record Environment(
            Clock clock,
            Network network,
            Runnable wakeUp,
            CallbackExecutor callbacks,
            Executor workers,
            Random random) {}

    public static ProducerCore assemble(
            Settings settings,
            List<Endpoint> bootstrap,
            Environment environment,
            ProducerListener listener,
            Consumer<String> clusterListener) {
        return assemble(settings, bootstrap, environment, listener, clusterListener, null);
    }

    /**
     * As the other, with a spool if the settings name one.
     *
     * @throws UncheckedIOException if that cannot be opened
     */
    public static ProducerCore assemble(
            Settings settings,
            List<Endpoint> bootstrap,
            Environment environment,
            ProducerListener listener,
            Consumer<String> clusterListener,
            Spool.@Nullable Environment spool) {
        SpoolEntrance.Setup entrance = spool == null
                ? null
                : new SpoolEntrance.Setup(spool.wakeUp(), spool.partitioner(), environment.random());
        SharedState shared = new SharedState(
                settings, environment.clock(), environment.callbacks(), listener, environment.wakeUp(), entrance);
        return new ProducerCore(shared, new Engine(shared, environment, bootstrap, clusterListener, spool));
    }
}
