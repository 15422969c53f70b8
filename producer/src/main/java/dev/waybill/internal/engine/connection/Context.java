package dev.waybill.internal.engine.connection;

import dev.waybill.internal.buffer.Buffer;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.model.Activity;
import dev.waybill.internal.model.Backoff;
import dev.waybill.internal.model.Settings;
import java.util.Random;

/** What every part of the engine works with. All of the outside world comes in through here. */
public record Context(Buffer buffer, Network network, Agenda agenda, ClusterFacts cluster, Random random) {
    public Settings settings() {
        return buffer.settings();
    }

    public Activity activity() {
        return buffer.activity();
    }

    public long now() {
        return agenda.now();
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
