package dev.waybill.internal.engine.connection;

import dev.waybill.internal.buffer.RecordAccumulator;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.model.Backoff;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import java.util.Random;

/** What every part of the engine works with. All of the outside world comes in through here. */
public record EngineContext(
        RecordAccumulator accumulator, Network network, Timers timers, ClusterInfo cluster, Random random) {
    public Settings settings() {
        return accumulator.settings();
    }

    public ProducerListener listener() {
        return accumulator.listener();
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
