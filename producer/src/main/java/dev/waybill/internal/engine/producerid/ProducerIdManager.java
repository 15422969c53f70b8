package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.wire.batch.ProducerId;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Who the producer is to the brokers, and whether it may send. This class is the producer without idempotence, which is
 * nobody and always may; the subclasses obtain an id and run transactions.
 */
public class ProducerIdManager {
    final EngineContext context;
    private @Nullable KafkaException halt;
    private @Nullable KafkaException refusal;
    private boolean changed;

    public ProducerIdManager(EngineContext context) {
        this.context = context;
    }

    /** The id for batches that are numbered from now on. Valid while {@link #admits} holds. */
    public ProducerId producer() {
        return ProducerId.NONE;
    }

    /** Whether batches for this partition may go now. If not, this starts whatever it takes. */
    public boolean admits(TopicPartition partition) {
        return true;
    }

    /** What a partition that is not admitted waits for, to follow those words. */
    public String waitingFor() {
        return "nothing";
    }

    /** Makes {@link #producer} move past an id whose sequence numbers are invalid in some partition. */
    public void renew(ProducerId invalid) {}

    public int produceVersionCeiling() {
        return Short.MAX_VALUE;
    }

    public void batchSent() {}

    /** An attempt has ended with no definite answer, so a copy of it may still arrive. */
    public void attemptInDoubt() {}

    /** Records have failed for good, after an attempt or without one. */
    public void batchFailed(KafkaException cause, boolean attempted) {}

    /** Whether something waits for the buffered records, so that none should linger. */
    public boolean isEnding() {
        return false;
    }

    public void work() {}

    /** Starts to leave things tidy, once every record has its verdict, and says whether that is done. */
    public boolean shutDown() {
        return true;
    }

    /** What every batch that is not in flight must fail with, or null. */
    public final @Nullable KafkaException refusal() {
        return halt != null ? halt : refusal;
    }

    /** Ends all sending for good, and makes later calls on the producer fail with the cause. */
    public void halt(KafkaException cause) {
        if (halt == null) {
            halt = cause;
            context.shared().sendState.fail(cause);
            changed();
        }
    }

    /** Whether partitions should look again at what this manager allows. Asking clears it. */
    public final boolean takeChange() {
        boolean was = changed;
        changed = false;
        return was;
    }

    final boolean isHalted() {
        return halt != null;
    }

    final void refuse(KafkaException cause) {
        refusal = cause;
        changed();
    }

    final void stopRefusing() {
        refusal = null;
    }

    final void changed() {
        changed = true;
        context.timers().again();
    }
}
