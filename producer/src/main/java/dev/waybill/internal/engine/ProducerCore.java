package dev.waybill.internal.engine;

import dev.waybill.internal.buffer.Mailbox;
import dev.waybill.internal.buffer.RecordAccumulator;
import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Clock;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** A producer without threads, sockets or a clock: what a real one and the simulation have in common. */
public record ProducerCore(RecordAccumulator accumulator, Engine engine) {
    /**
     * The outside world.
     *
     * @param wakeUp makes the driver call {@link Engine#work} soon; called from any thread
     * @param workers run compression and the placing of unrouted records, never inside the engine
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
            Environment world,
            ProducerListener listener,
            Consumer<String> clusterListener) {
        IncompleteBatches incomplete = new IncompleteBatches(world.clock(), world.callbacks(), listener);
        Mailbox mailbox = new Mailbox(world.wakeUp());
        RecordAccumulator accumulator =
                new RecordAccumulator(settings, incomplete, mailbox, world.workers(), listener, world.random());
        return new ProducerCore(
                accumulator, new Engine(accumulator, world.network(), bootstrap, world.random(), clusterListener));
    }
}
