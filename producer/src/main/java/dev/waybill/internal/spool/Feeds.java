package dev.waybill.internal.spool;

import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.support.Nanos;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a turn to each queue that has something to pass on: to its partitions, or to the engine. */
final class Feeds {
    private static final Logger LOG = LoggerFactory.getLogger(Feeds.class);

    /** Batches that could still grow are numbered at most this often, which spares the brokers a request per sync. */
    private static final long PARTIAL_GAP_NS = 5 * Nanos.PER_MS;

    private static final long READ_RETRY_NS = 1000 * Nanos.PER_MS;

    private final SpoolContext context;
    private final Map<String, TopicBacklog> topics = new HashMap<>();
    private final Map<QueueId, PartitionFeed> partitions = new HashMap<>();
    private final Set<TopicBacklog> activeTopics = new LinkedHashSet<>();
    private final Set<PartitionFeed> active = new LinkedHashSet<>();
    private final Set<PartitionFeed> unsynced = new LinkedHashSet<>();
    private long nextPartialNs;
    private long quietUntilNs;

    Feeds(SpoolContext context) {
        this.context = context;
    }

    /** A queue has new records. */
    void grew(QueueId id) {
        TopicBacklog topic = topics.computeIfAbsent(id.topic(), name -> new TopicBacklog(context, name));
        if (id.partition() == QueueId.UNPARTITIONED) {
            activeTopics.add(topic);
        } else if (id.partition() >= 0) {
            active.add(partitions.computeIfAbsent(
                    id,
                    unused -> new PartitionFeed(context, context.log.catalog().queue(id), topic, active::add)));
        }
    }

    /** Returns when another turn is wanted, even if nothing else happens. */
    long work(long nowNs) {
        long nextNs = Nanos.NEVER;
        activeTopics.removeIf(TopicBacklog::isEmpty);
        for (TopicBacklog topic : activeTopics) {
            try {
                nextNs = Math.min(nextNs, topic.work(nowNs));
            } catch (IOException failure) {
                nextNs = Math.min(nextNs, readFailed(failure, nowNs));
            }
        }
        boolean partial = nowNs >= nextPartialNs;
        int unsyncedBefore = unsynced.size();
        for (PartitionFeed feed : List.copyOf(active)) {
            boolean again = true;
            try {
                again = feed.work(partial);
            } catch (IOException failure) {
                nextNs = Math.min(nextNs, readFailed(failure, nowNs));
            }
            if (!again) {
                active.remove(feed);
            }
            // One that was served goes to the back, so that scarce memory goes round.
            if (feed.hasUnsynced() && unsynced.add(feed) && active.remove(feed)) {
                active.add(feed);
            }
        }
        if (partial && unsynced.size() > unsyncedBefore) {
            nextPartialNs = nowNs + PARTIAL_GAP_NS;
        }
        return partial || active.isEmpty() ? nextNs : Math.min(nextNs, nextPartialNs);
    }

    private long readFailed(IOException failure, long nowNs) {
        if (nowNs >= quietUntilNs) {
            quietUntilNs = nowNs + 20 * READ_RETRY_NS;
            LOG.error(
                    "Could not read the spool in {}, and will try again: {}",
                    context.log.location(),
                    failure.toString());
        }
        return nowNs + READ_RETRY_NS;
    }

    /** Whether some batch waits for its numbers to be synced. */
    boolean hasUnsynced() {
        return !unsynced.isEmpty();
    }

    void synced() {
        unsynced.forEach(PartitionFeed::synced);
        unsynced.clear();
    }
}
