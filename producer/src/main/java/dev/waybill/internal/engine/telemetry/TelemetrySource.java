package dev.waybill.internal.engine.telemetry;

import dev.waybill.internal.wire.GetTelemetrySubscriptions.Subscription;
import dev.waybill.internal.wire.PushTelemetry.Payload;
import java.util.function.Consumer;

/** Where the pushed metrics come from. */
public interface TelemetrySource {
    /**
     * Returns at once, and reads the metrics on another thread, since a value may come from the application's code. It
     * calls {@code done} from any thread, and is not called again before that.
     */
    void collect(Subscription subscription, Consumer<Payload> done);
}
