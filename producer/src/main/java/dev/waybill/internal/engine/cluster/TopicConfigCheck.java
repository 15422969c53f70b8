package dev.waybill.internal.engine.cluster;

import dev.waybill.internal.buffer.TopicBuffers;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.model.PartitionLayout;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.ErrorCode;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one topic's settings mean for the producer: how large a batch may be, and how many copies an ack is worth. */
public final class TopicConfigCheck {
    private static final String MIN_IN_SYNC = "min.insync.replicas";
    private static final String MAX_BATCH = "max.message.bytes";
    static final List<String> KEYS = List.of(MIN_IN_SYNC, MAX_BATCH);

    /** The value of a setting that has not been read. */
    public static final int UNKNOWN = -1;

    /** How soon settings that fell short are read again, since someone may be putting them right. */
    private static final long RECHECK_NS = 1000 * Nanos.PER_MS;

    private static final Logger LOG = LoggerFactory.getLogger(TopicConfigCheck.class);

    private final EngineContext context;
    private final TopicBuffers topic;
    private final Settings.Delivery delivery;
    private int minInSync = UNKNOWN;
    private int maxBatchBytes = UNKNOWN;
    private long dueNs;
    private boolean tried;
    private boolean judged;
    private boolean warned;
    private @Nullable KafkaException refusal;

    TopicConfigCheck(EngineContext context, TopicBuffers topic) {
        this.context = context;
        this.topic = topic;
        this.delivery = context.settings().delivery();
    }

    /** Whether batches must wait: for {@code waybill.min.copies}, or because with acks=0 nobody hears "too large". */
    public boolean holdsRecords() {
        return delivery.minCopies() > 0 ? !judged : delivery.acks() == 0 && !tried;
    }

    public int minInSync() {
        return minInSync;
    }

    /** The topic's {@code max.message.bytes}, or {@link #UNKNOWN}. */
    public int maxBatchBytes() {
        return maxBatchBytes;
    }

    /** Whether the broker is known to refuse a batch of this size. */
    public boolean isTooLarge(int batchBytes) {
        return maxBatchBytes != UNKNOWN && batchBytes > maxBatchBytes;
    }

    /** Makes later batches smaller than one that was refused. */
    public void shrinkBelow(int refusedBytes) {
        topic.setBatchLimit(
                Math.min(topic.batchLimit(), Math.max(MemoryBudget.SMALLEST_BATCH_BYTES, refusedBytes / 2)));
    }

    @Nullable
    KafkaException refusal() {
        return refusal;
    }

    boolean beginIfDue() {
        if (context.now() < dueNs) {
            return false;
        }
        dueNs = Nanos.NEVER;
        if (refusal != null) {
            refusal = null;
            judged = false;
        }
        return true;
    }

    /** The reading failed for now. */
    void postpone() {
        tried = true;
        dueNs = 0;
    }

    void reset() {
        minInSync = UNKNOWN;
        maxBatchBytes = UNKNOWN;
        dueNs = 0;
        judged = false;
        refusal = null;
    }

    void conclude(ErrorCode error, Map<String, String> values, List<PartitionLayout> partitions) {
        minInSync = positive(values.get(MIN_IN_SYNC));
        maxBatchBytes = positive(values.get(MAX_BATCH));
        if (maxBatchBytes != UNKNOWN) {
            topic.setBatchLimit(Math.min(topic.batchCeiling(), maxBatchBytes));
        }
        int replicas = partitions.stream()
                .mapToInt(partition -> partition.replicas().size())
                .min()
                .orElse(0);
        String shortfall = shortfall(error, replicas);
        refusal = shortfall == null
                ? null
                : new InvalidConfigurationException("Topic " + topic.name() + " cannot be shown to keep the "
                        + delivery.minCopies() + " copies that waybill.min.copies asks for: " + shortfall);
        tried = true;
        judged = true;
        long ageNs = Math.max(RECHECK_NS, context.settings().metadata().maxAgeNs());
        dueNs = context.now() + (refusal == null ? ageNs : RECHECK_NS);
        if (delivery.acks() == -1 && minInSync != UNKNOWN && !warned) {
            warnOfWeakness(replicas);
        }
    }

    private @Nullable String shortfall(ErrorCode error, int replicas) {
        int wanted = delivery.minCopies();
        if (wanted == 0) {
            return null;
        } else if (replicas < wanted) {
            return "its replication factor is " + replicas + ". Raise that, and " + MIN_IN_SYNC + ", to " + wanted;
        } else if (minInSync == UNKNOWN) {
            return "its " + MIN_IN_SYNC + " could not be read (" + error + "). "
                    + (error == ErrorCode.UNSUPPORTED_VERSION
                            ? "This server does not tell it"
                            : "Grant the DescribeConfigs ACL on it");
        } else if (minInSync < wanted) {
            return "its " + MIN_IN_SYNC + " is " + minInSync + ". Raise that to " + wanted;
        }
        return null;
    }

    private void warnOfWeakness(int replicas) {
        if (minInSync > replicas) {
            warned = true;
            LOG.warn(
                    "Topic {} has min.insync.replicas={} but only {} replica(s). Brokers from 3.7 lower the minimum"
                            + " silently and older ones refuse every write. Add replicas or lower the setting.",
                    topic.name(),
                    minInSync,
                    replicas);
        } else if (minInSync == 1 && replicas > 1) {
            warned = true;
            LOG.warn(
                    "Topic {} has {} replicas but min.insync.replicas=1, so with acks=all a single copy can"
                            + " acknowledge a write. Set min.insync.replicas=2 on the topic.",
                    topic.name(),
                    replicas);
        }
    }

    private static int positive(@Nullable String value) {
        return value != null && value.matches("[1-9][0-9]{0,9}")
                ? (int) Math.min(Integer.MAX_VALUE, Long.parseLong(value))
                : UNKNOWN;
    }
}
