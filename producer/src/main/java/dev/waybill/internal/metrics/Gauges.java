package dev.waybill.internal.metrics;

import dev.waybill.delivery.Health;
import dev.waybill.delivery.SpoolStatus;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Figures that the producer keeps anyway. They are read on demand, from any thread. */
public interface Gauges {
    long bufferTotalBytes();

    long bufferAvailableBytes();

    /** Callers blocked until the buffer has room. */
    int waitingThreads();

    Health health();

    /** The spool's figures, for one topic or with null for all. Empty without a spool. */
    Optional<SpoolStatus> spool(@Nullable String topic);
}
