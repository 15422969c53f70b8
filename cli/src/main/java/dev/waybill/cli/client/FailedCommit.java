package dev.waybill.cli.client;

import dev.waybill.cli.shell.Text;
import dev.waybill.delivery.Outcome;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;

/** What has become of a transaction whose {@code commitTransaction} threw. */
public final class FailedCommit {
    /** Being fenced proves nothing if an earlier attempt got no answer, and only these words of the error tell. */
    private static final String EARLIER_ATTEMPT_IN_DOUBT = "may have taken effect";

    private FailedCommit() {}

    /**
     * The outcome of all the transaction's records.
     *
     * @param abort tries to abort and says whether it could; it is not tried while the commit may still take effect
     */
    public static Outcome outcome(RuntimeException error, BooleanSupplier abort) {
        if (error instanceof TimeoutException || Text.describe(error).contains(EARLIER_ATTEMPT_IN_DOUBT)) {
            return Outcome.UNKNOWN;
        }
        boolean fenced = error instanceof ProducerFencedException || error instanceof InvalidProducerEpochException;
        return abort.getAsBoolean() || fenced ? Outcome.NOT_WRITTEN : Outcome.UNKNOWN;
    }
}
