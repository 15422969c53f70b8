package dev.waybill.internal.spool;

import dev.waybill.internal.spool.format.NumberedBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The engine as the spool sees it. Every method is called on the network thread. */
public interface SpoolSink {
    /** A topic has records that wait for its partitions to be known. */
    void topicWanted(String topic);

    /** A partition has records, and no permit to number them. */
    void permitWanted(PartitionFeed feed);

    /** These batches are on disk with their numbers, unless they have been regrouped since {@code round}. */
    void numbered(PartitionFeed feed, int round, List<NumberedBatch> batches);

    /** Here are a numbered batch's bytes, which the sink must release. Null if damage has taken some of its records. */
    void loaded(PartitionFeed feed, NumberedBatch batch, @Nullable LoadedBatch content);

    /** The spool's thread is at work, so {@link Spool#watch} must be called. */
    void watchSpool();
}
