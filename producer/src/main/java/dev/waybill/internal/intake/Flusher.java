package dev.waybill.internal.intake;

import dev.waybill.internal.buffer.Buffer;
import dev.waybill.internal.completion.Pending;
import dev.waybill.internal.model.Activity;
import java.util.List;
import org.apache.kafka.common.errors.InterruptException;

/** Waits for what was sent before the call: for each record's own verdict, however its batch was split, and callback. */
public final class Flusher {
    private final Buffer buffer;

    public Flusher(Buffer buffer) {
        this.buffer = buffer;
    }

    public void flush(long limitNs) {
        buffer.ledger().callbacks().forbid("flush()");
        long fromNs = buffer.clock().nanos();
        List<Pending> earlier = buffer.ledger().unfinished();
        buffer.mailbox().beginFlush();
        boolean finished = false;
        try {
            finished = await(earlier, fromNs + limitNs);
        } catch (InterruptedException interrupted) {
            throw new InterruptException("Flush interrupted.", interrupted);
        } finally {
            if (!finished) {
                // A flush that gives up may be over before the engine has seen it.
                earlier.forEach(Pending::endLinger);
            }
            buffer.mailbox().endFlush();
            buffer.activity().waited(Activity.Wait.FLUSH, buffer.clock().nanos() - fromNs);
        }
    }

    /** Says whether they all finished by the deadline. */
    static boolean await(List<Pending> entries, long deadlineNs) throws InterruptedException {
        for (Pending entry : entries) {
            if (!entry.awaitFinished(deadlineNs)) {
                return false;
            }
        }
        return true;
    }
}
