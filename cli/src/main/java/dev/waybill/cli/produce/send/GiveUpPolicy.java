package dev.waybill.cli.produce.send;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import java.time.Duration;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;

/** Decides when failures mean that nothing is getting through, so that reading on would only throw input away. */
public final class GiveUpPolicy {
    /** With few retries, records fail as fast as they can be read, long before any would time out. */
    private static final Duration FOR_QUICK_FAILURES = Duration.ofSeconds(5);

    private final long timeoutNs;
    private final boolean oneTopic;
    private boolean failing;
    private long failingSinceNs;

    /** The {@code timeout} is the soonest that a record can time out. */
    public GiveUpPolicy(Duration timeout, boolean oneTopic) {
        // A record may expire a tenth early, and the last acknowledgement may have come just after it was sent.
        this.timeoutNs = timeout.toNanos() / 4 * 3;
        this.oneTopic = oneTopic;
    }

    synchronized boolean shouldGiveUp(Exception error, long lastProgressNs, long nowNs) {
        DeliveryFailure failure = DeliveryFailure.of(error).orElse(null);
        if (failure == null || failure.recordRefused()) {
            return false;
        }
        if (error instanceof TimeoutException) {
            return nowNs - lastProgressNs >= timeoutNs;
        }
        if (oneTopic && !(error instanceof RetriableException) && failure.outcome() == Outcome.NOT_WRITTEN) {
            return true;
        }
        if (!failing || lastProgressNs - failingSinceNs > 0) {
            failing = true;
            failingSinceNs = nowNs;
        }
        return nowNs - failingSinceNs >= FOR_QUICK_FAILURES.toNanos();
    }
}
