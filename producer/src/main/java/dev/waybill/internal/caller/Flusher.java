package dev.waybill.internal.caller;

import dev.waybill.internal.buffer.RecordAccumulator;
import dev.waybill.internal.completion.Incomplete;
import dev.waybill.internal.model.ProducerListener;
import java.util.List;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Waits for what was sent before the call: for each record's own verdict, however its batch was split, and callback.
 */
public final class Flusher {
    private final RecordAccumulator accumulator;

    public Flusher(RecordAccumulator accumulator) {
        this.accumulator = accumulator;
    }

    public void flush(long limitNs) {
        accumulator.incomplete().callbacks().forbid("flush()");
        long fromNs = accumulator.clock().nanos();
        List<Incomplete> earlier = accumulator.incomplete().unfinished();
        accumulator.mailbox().beginFlush();
        boolean finished = false;
        try {
            finished = await(earlier, fromNs + limitNs);
        } catch (InterruptedException interrupted) {
            throw new InterruptException("Flush interrupted.", interrupted);
        } finally {
            if (!finished) {
                // A flush that gives up may be over before the engine has seen it.
                earlier.forEach(Incomplete::endLinger);
            }
            accumulator.mailbox().endFlush();
            accumulator
                    .listener()
                    .waited(ProducerListener.Wait.FLUSH, accumulator.clock().nanos() - fromNs);
        }
    }

    /** Says whether they all finished by the deadline. */
    static boolean await(List<Incomplete> entries, long deadlineNs) throws InterruptedException {
        for (Incomplete entry : entries) {
            if (!entry.awaitFinished(deadlineNs)) {
                return false;
            }
        }
        return true;
    }
}
