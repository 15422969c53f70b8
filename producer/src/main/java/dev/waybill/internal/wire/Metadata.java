package dev.waybill.internal.wire;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.StringLimit;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Asks for the brokers of the cluster, and the partitions and leaders of some topics. */
public final class Metadata {
    /** Before this version a request cannot forbid the creation of its topics. */
    public static final short FIRST_VERSION_WITH_CREATION_FLAG = 4;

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
        public short minVersion() {
            return createTopics ? api().minVersion() : FIRST_VERSION_WITH_CREATION_FLAG;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.structs(topics.stream().filter(StringLimit::fits).toList(), topic -> {
                if (version >= 10) {
                    out.uuid(Uuid.ZERO_UUID);
                }
                out.string(topic);
            });
            if (version >= FIRST_VERSION_WITH_CREATION_FLAG) {
                out.bool(createTopics);
            }
            if (version >= 8 && version <= 10) {
                out.bool(false); // include the cluster's authorized operations
            }
            if (version >= 8) {
                out.bool(false); // include the topics' authorized operations
            }
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = version >= 3 ? in.int32() : 0;
            List<Endpoint> brokers = in.structs(in::endpoint);
            String clusterId = version >= 2 ? in.nullableString() : null;
            in.skip(Integer.BYTES); // controller id
            List<Topic> described = new ArrayList<>(in.structs(() -> readTopic(in, version)));
            for (String name : topics) {
                if (!StringLimit.fits(name)) {
                    described.add(new Topic(name, Uuid.ZERO_UUID, ErrorCode.INVALID_TOPIC_EXCEPTION, List.of()));
                }
            }
            if (version >= 8 && version <= 10) {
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
     * @param leaderEpoch -1 unless the topic has an id. Epochs start again in a re-created topic, which without an id
     *     could not be told from a stale reply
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
        List<Partition> partitions = in.structs(() -> readPartition(in, version, id));
        if (version >= 8) {
            in.skip(Integer.BYTES); // authorized operations
        }
        return new Topic(name, id, error, inIndexOrder(partitions));
    }

    private static Partition readPartition(WireReader in, short version, Uuid topicId) {
        ErrorCode error = in.error();
        int index = in.int32();
        int leader = in.int32();
        int leaderEpoch = version >= 7 ? in.int32() : -1;
        return new Partition(
                index,
                error,
                leader,
                topicId.equals(Uuid.ZERO_UUID) ? -1 : leaderEpoch,
                in.array(in::int32),
                in.array(in::int32),
                version >= 5 ? in.array(in::int32) : List.of());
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
