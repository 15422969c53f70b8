package dev.waybill.internal.caller;

import dev.waybill.delivery.FlushReport;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.completion.Incomplete;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.spool.Spool;
import java.util.List;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Waits for what was sent before the call: for each record's own verdict, however its batch was split, and callback.
 */
public final class Flusher {
    private final SharedState shared;

    public Flusher(SharedState shared) {
        this.shared = shared;
    }

    public void flush(long limitNs) {
        shared.callbacks.forbid("flush()");
        long fromNs = shared.clock.nanos();
        List<Incomplete> earlier = shared.incomplete.unfinished();
        shared.batchMailbox.beginFlush();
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
            shared.batchMailbox.endFlush();
            shared.listener.waited(ProducerListener.Wait.FLUSH, shared.clock.nanos() - fromNs);
        }
    }

    /** Flushes to the spool, and then waits for that to deliver. */
    public FlushReport drain(Spool spool, long limitNs) {
        shared.callbacks.forbid("drain()");
        long deadlineNs = shared.clock.nanos() + limitNs;
        flush(limitNs);
        try {
            return spool.drain(deadlineNs);
        } catch (InterruptedException interrupted) {
            throw new InterruptException("Drain interrupted.", interrupted);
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
