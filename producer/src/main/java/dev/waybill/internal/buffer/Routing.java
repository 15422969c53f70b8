package dev.waybill.internal.buffer;

import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.TopicLayout;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A topic's lanes as of one metadata reply, and the built-in ways to choose among them. */
public final class Routing {
    /** Stands for the partition of a record that leaves the choice to the producer. */
    public static final int ANY_PARTITION = -1;

    private final Lane[] lanes;
    private final TopicLayout layout;
    private final boolean ignoreKeys;
    private final StickyChoice sticky;

    Routing(Lane[] lanes, TopicLayout layout, Settings settings, Random random, @Nullable Routing previous) {
        this.lanes = lanes;
        this.layout = layout;
        this.ignoreKeys = settings.partitioning().ignoreKeys();
        this.sticky = new StickyChoice(lanes, layout, settings, random);
        if (previous != null) {
            sticky.continueFrom(previous.sticky);
        }
    }

    public TopicLayout layout() {
        return layout;
    }

    /** Whether the topic has this partition. It always has {@link #ANY_PARTITION}. */
    public boolean has(int partition) {
        return partition < lanes.length;
    }

    /** The lane of a partition that the topic {@link #has}: the one named, else the key's, else the sticky one. */
    public Lane lane(int partition, byte @Nullable [] key, int keyOffset, int keyLength, long nowNs) {
        if (partition != ANY_PARTITION) {
            return lanes[partition];
        }
        return key == null || ignoreKeys
                ? sticky.next(nowNs)
                : lanes[Murmur2.partition(key, keyOffset, keyLength, lanes.length)];
    }

    int partitionCount() {
        return lanes.length;
    }
}
