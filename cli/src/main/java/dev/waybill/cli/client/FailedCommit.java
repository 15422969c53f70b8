package dev.waybill.cli.client;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;

/** What has become of a transaction whose {@code commitTransaction} threw. */
public final class FailedCommit {
    private FailedCommit() {}

    /**
     * The outcome of all the transaction's records.
     *
     * @param abort tries to abort, so that consumers are not held back; not while the commit may still take effect
     */
    public static Outcome outcome(RuntimeException error, Runnable abort) {
        Outcome outcome =
                DeliveryFailure.of(error).map(DeliveryFailure::outcome).orElse(Outcome.UNKNOWN);
        if (outcome == Outcome.NOT_WRITTEN) {
            abort.run();
        }
        return outcome;
    }
}
