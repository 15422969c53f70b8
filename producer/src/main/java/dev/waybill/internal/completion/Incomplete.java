package dev.waybill.internal.completion;

import dev.waybill.internal.support.IntrusiveList;
import org.apache.kafka.common.KafkaException;

/** Records that the producer has accepted and not finished with: a batch's, or one that waits for metadata. */
public interface Incomplete {
    /** Its place in the {@link IncompleteBatches}, always the same one. */
    IntrusiveList.Node<Incomplete> place();

    /** How many of them have no verdict. Called with the list of incomplete batches locked. */
    int undecided();

    /** Makes them leave as soon as they can, however long they could still linger. */
    void endLinger();

    /** Waits until each has its verdict and its callback has run, and says whether that was by the deadline. */
    boolean awaitFinished(long deadlineNs) throws InterruptedException;

    /** Fails those without a verdict, because the engine that owed them one has died. */
    void abandon(KafkaException cause);
}
