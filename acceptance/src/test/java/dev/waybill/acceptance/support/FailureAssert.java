package dev.waybill.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Checks on a record that failed. Every such failure must carry its {@link DeliveryFailure}. */
public final class FailureAssert {
    private final Throwable error;
    private final DeliveryFailure failure;

    private FailureAssert(Throwable error) {
        this.error = error;
        this.failure = DeliveryFailure.of(error).orElseThrow(() -> new AssertionError("No outcome on this", error));
    }

    /** Waits for the record to fail. */
    public static FailureAssert assertFails(Future<?> future) {
        Throwable thrown = catchThrowable(() -> future.get(OnKafka.PATIENCE.toSeconds(), TimeUnit.SECONDS));
        assertThat(thrown).as("what the record's future threw").isInstanceOf(ExecutionException.class);
        return new FailureAssert(thrown.getCause());
    }

    public static FailureAssert assertFails(Throwable error) {
        return new FailureAssert(error);
    }

    public FailureAssert with(Class<? extends Exception> type) {
        assertThat(error).isInstanceOf(type);
        return this;
    }

    public FailureAssert as(Outcome outcome) {
        assertThat(failure.outcome()).as("the outcome of %s", error).isEqualTo(outcome);
        return this;
    }

    public FailureAssert afterAttempts(int attempts) {
        assertThat(failure.attempts()).as("the attempts before %s", error).isEqualTo(attempts);
        return this;
    }

    public FailureAssert saying(String... parts) {
        for (String part : parts) {
            assertThat(error.getMessage()).containsIgnoringCase(part);
        }
        return this;
    }

    public FailureAssert forItsOwnFault(boolean refused) {
        assertThat(failure.recordRefused())
                .as("whether the record itself was refused by %s", error)
                .isEqualTo(refused);
        return this;
    }

    public DeliveryFailure failure() {
        return failure;
    }
}
