package dev.waybill.internal.buffer;

import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.TopicLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One topic's {@link PartitionBuffer}s, which outlive its metadata, and the size of their batches. Engine only. */
public final class TopicBuffers {
    /**
     * A batch may grow to this, unless the user or the topic sets a limit. It is just under what Kafka and Event Hubs
     * take by default.
     */
    private static final int AUTOMATIC_BATCH_BYTES = 1_045_000;

    /** With acks=0 a refusal is never heard, so batches stay at Kafka's size until the topic's limit is known. */
    private static final int UNHEARD_BATCH_BYTES = 16 << 10;

    private final String name;
    private final Settings settings;
    private final List<PartitionBuffer> partitions = new ArrayList<>(0);
    private int batchLimit;

    public TopicBuffers(String name, Settings settings) {
        this.name = name;
        this.settings = settings;
        boolean unheard = settings.delivery().acks() == 0 && settings.batching().batchBytes() == Settings.AUTOMATIC;
        this.batchLimit = unheard ? Math.min(UNHEARD_BATCH_BYTES, batchCeiling()) : batchCeiling();
    }

    public String name() {
        return name;
    }

    /** Whether the topic has never been found. */
    public boolean isEmpty() {
        return partitions.isEmpty();
    }

    /** The largest batch that the producer's own settings allow. Several must fit the budget, or none could move. */
    public int batchCeiling() {
        Settings.Batching batching = settings.batching();
        int asked = batching.batchBytes() == Settings.AUTOMATIC ? AUTOMATIC_BATCH_BYTES : batching.batchBytes();
        return (int) Math.min(Math.min(asked, batching.recordBytes()), batching.memoryBytes() / 4);
    }

    /** The size, uncompressed, beyond which a batch takes no further record. */
    public int batchLimit() {
        return batchLimit;
    }

    public void setBatchLimit(int bytes) {
        batchLimit = bytes;
        partitions.forEach(partition -> partition.setBatchLimit(bytes));
    }

    /** The routing for a layout, with a buffer for each of its partitions. */
    public Routing routing(TopicLayout layout, Random random, @Nullable Routing previous) {
        int count = layout.partitions().size();
        while (partitions.size() < count) {
            partitions.add(new PartitionBuffer(new TopicPartition(name, partitions.size()), batchLimit));
        }
        return new Routing(
                partitions.subList(0, count).toArray(PartitionBuffer[]::new), layout, settings, random, previous);
    }
}
