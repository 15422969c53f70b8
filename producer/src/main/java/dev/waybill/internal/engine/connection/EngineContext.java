package dev.waybill.internal.engine.connection;

import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.model.Backoff;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import java.util.Random;
import java.util.concurrent.Executor;

/**
 * What every part of the engine works with. All of the outside world comes in through here.
 *
 * @param workers run compression and the application's partitioner, never inside the engine
 */
public record EngineContext(
        SharedState shared,
        Network network,
        Executor workers,
        Timers timers,
        ClusterInfo cluster,
        Stalls stalls,
        Random random) {

    public Settings settings() {
        return shared.settings;
    }

    public ProducerListener listener() {
        return shared.listener;
    }

    public long now() {
        return timers.now();
    }

    /** When a wait that starts now ends. */
    public long after(Backoff backoff, int earlierFailures) {
        return now() + backoff.afterNs(earlierFailures, random);
    }

    /** When a request that has just failed may be tried again. */
    public long retryTime(int earlierFailures) {
        return after(settings().delivery().retryBackoff(), earlierFailures);
    }
}
