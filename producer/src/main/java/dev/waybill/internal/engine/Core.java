package dev.waybill.internal.engine;

import dev.waybill.internal.buffer.Buffer;
import dev.waybill.internal.buffer.Mailbox;
import dev.waybill.internal.completion.Callbacks;
import dev.waybill.internal.completion.Ledger;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.model.Activity;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Clock;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** A producer without threads, sockets or a clock: what a real one and the simulation have in common. */
public record Core(Buffer buffer, Engine engine) {
    /**
     * The outside world.
     *
     * @param wakeUp makes the driver call {@link Engine#work} soon; called from any thread
     * @param workers run compression and the placing of parked records, never inside the engine
     */
    public record World(
            Clock clock, Network network, Runnable wakeUp, Callbacks callbacks, Executor workers, Random random) {}

    public static Core assemble(
            Settings settings,
            List<Endpoint> bootstrap,
            World world,
            Activity activity,
            Consumer<String> clusterListener) {
        Ledger ledger = new Ledger(world.clock(), world.callbacks(), activity);
        Mailbox mailbox = new Mailbox(world.wakeUp());
        Buffer buffer = new Buffer(settings, ledger, mailbox, world.workers(), activity, world.random());
        return new Core(buffer, new Engine(buffer, world.network(), bootstrap, world.random(), clusterListener));
    }
}
