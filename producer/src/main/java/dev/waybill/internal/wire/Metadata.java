package dev.waybill.internal.wire;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.StringLimit;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Asks for the brokers of the cluster, and the partitions and leaders of some topics. */
public final class Metadata {
    private Metadata() {}

    /**
     * The request. A cluster creates missing topics only if both it and the call allow that. A name that is too long for
     * the protocol would spoil the request for every topic, so it is left out and answered here, as invalid.
     */
    public record Call(List<String> topics, boolean createTopics) implements Request<Reply> {
        public Call(List<String> topics) {
            this(topics, true);
        }

        @Override
        public Api api() {
            return Api.METADATA;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.structs(topics.stream().filter(StringLimit::fits).toList(), topic -> {
                if (version >= 10) {
                    out.uuid(Uuid.ZERO_UUID);
                }
                out.string(topic);
            });
            out.bool(createTopics);
            if (version <= 10) {
                out.bool(false); // include the cluster's authorized operations
            }
            out.bool(false); // include the topics' authorized operations
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = in.int32();
            List<Endpoint> brokers = in.structs(in::endpoint);
            String clusterId = in.nullableString();
            in.skip(Integer.BYTES); // controller id
            List<Topic> described = new ArrayList<>(in.structs(() -> readTopic(in, version)));
            for (String name : topics) {
                if (!StringLimit.fits(name)) {
                    described.add(new Topic(name, Uuid.ZERO_UUID, ErrorCode.INVALID_TOPIC_EXCEPTION, List.of()));
                }
            }
            if (version <= 10) {
                in.skip(Integer.BYTES); // authorized operations
            }
            ErrorCode error = version >= 13 ? in.error() : ErrorCode.NONE;
            in.endStruct();
            return new Reply(brokers, clusterId, error, described, throttleMs);
        }
    }

    /** The reply, which may be stale. */
    public record Reply(
            List<Endpoint> brokers, @Nullable String clusterId, ErrorCode error, List<Topic> topics, int throttleMs)
            implements Throttled {}

    /**
     * One topic.
     *
     * @param id zero if the broker is too old to say
     * @param partitions each at the position of its index
     */
    public record Topic(String name, Uuid id, ErrorCode error, List<Partition> partitions) {}

    /**
     * One partition.
     *
     * @param leader a node id, or -1 if it has none
     */
    public record Partition(
            int index,
            ErrorCode error,
            int leader,
            int leaderEpoch,
            List<Integer> replicas,
            List<Integer> isr,
            List<Integer> offline) {}

    private static Topic readTopic(WireReader in, short version) {
        ErrorCode error = in.error();
        String name = in.string();
        Uuid id = version >= 10 ? in.uuid() : Uuid.ZERO_UUID;
        in.skip(1); // is internal
        List<Partition> partitions = in.structs(() -> readPartition(in));
        in.skip(Integer.BYTES); // authorized operations
        return new Topic(name, id, error, inIndexOrder(partitions));
    }

    private static Partition readPartition(WireReader in) {
        ErrorCode error = in.error();
        int index = in.int32();
        int leader = in.int32();
        int leaderEpoch = in.int32();
        return new Partition(
                index, error, leader, leaderEpoch, in.array(in::int32), in.array(in::int32), in.array(in::int32));
    }

    /** Keys are hashed over the partition count, so a gap or a repeat would send them astray. */
    private static List<Partition> inIndexOrder(List<Partition> partitions) {
        Partition[] sorted = new Partition[partitions.size()];
        for (Partition partition : partitions) {
            int index = partition.index;
            if (index < 0 || index >= sorted.length || sorted[index] != null) {
                throw new MalformedReplyException(
                        "a topic's " + sorted.length + " partitions are not numbered from 0 without gaps or repeats");
            }
            sorted[index] = partition;
        }
        return List.of(sorted);
    }
}
