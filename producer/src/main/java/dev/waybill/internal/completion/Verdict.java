package dev.waybill.internal.completion;

import dev.waybill.delivery.Outcome;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * What became of some consecutive records.
 *
 * @param baseOffset the first one's offset, or -1 if it is not known
 * @param appendTimeMs the broker's timestamp, or -1 if the records keep their own
 * @param error null for success
 * @param outcome null for success
 */
public record Verdict(
        long baseOffset,
        long appendTimeMs,
        @Nullable Exception error,
        @Nullable Outcome outcome) {

    public static Verdict written(long baseOffset, long appendTimeMs) {
        return new Verdict(baseOffset, appendTimeMs, null, null);
    }

    /** A failure for this cause, which is left as it is and may be used again. */
    public static Verdict failed(KafkaException cause, Failure failure) {
        return new Verdict(-1, -1, failure.attachTo(Exceptions.copyOf(cause)), failure.outcome());
    }

    /** The same verdict for records that lie {@code distance} places further on in the log. */
    Verdict shifted(int distance) {
        return error != null || baseOffset < 0 ? this : written(baseOffset + distance, appendTimeMs);
    }
}
