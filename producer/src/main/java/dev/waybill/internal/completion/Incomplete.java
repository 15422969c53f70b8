package dev.waybill.internal.completion;

import org.apache.kafka.common.KafkaException;

/** Records that the producer has accepted and not finished with: a batch's, or one that waits for metadata. */
public interface Incomplete {
    /** How many records the producer accepted into it. One that came here from another entry is that entry's. */
    int acceptedRecords();

    /** Whether nothing is left to wait for here. */
    boolean isFinished();

    /** Makes them leave as soon as they can, however long they could still linger. */
    void endLinger();

    /** Waits until each has its verdict and its callback has run, and says whether that was by the deadline. */
    boolean awaitFinished(long deadlineNs) throws InterruptedException;

    /** Fails those without a verdict, because the engine has died. It may have to be called again. */
    void abandon(KafkaException cause);
}
