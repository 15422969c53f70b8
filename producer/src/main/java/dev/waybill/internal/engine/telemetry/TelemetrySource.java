package dev.waybill.internal.engine.telemetry;

import dev.waybill.internal.wire.GetTelemetrySubscriptions.Subscription;
import dev.waybill.internal.wire.PushTelemetry.Payload;
import java.util.function.Consumer;

/** Where the pushed metrics come from. */
public interface TelemetrySource {
    /**
     * Returns at once, and calls {@code done} later from another thread: a metric's value may come from the
     * application's code. It is not called again before that.
     */
    void collect(Subscription subscription, Consumer<Payload> done);
}
