package dev.waybill.internal.wire;

import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Gives a group's coordinator the offsets that take effect if the open transaction commits. */
public final class TxnOffsetCommit {
    private static final short FIRST_VERSION_WITH_MEMBERSHIP = 3;

    private TxnOffsetCommit() {}

    /** The request. The group's id, generation, member id and instance id are those of its ConsumerGroupMetadata. */
    public record Call(
            String transactionalId,
            long producerId,
            short epoch,
            String groupId,
            int generationId,
            String memberId,
            @Nullable String groupInstanceId,
            Map<TopicPartition, OffsetAndMetadata> offsets)
            implements Request<Reply> {
        @Override
        public Api api() {
            return Api.TXN_OFFSET_COMMIT;
        }

        /** Leaving the membership out would let a consumer commit for partitions that it has lost. */
        @Override
        public short minVersion() {
            boolean isMember = generationId != -1 || !memberId.isEmpty() || groupInstanceId != null;
            return isMember ? FIRST_VERSION_WITH_MEMBERSHIP : api().minVersion();
        }

        @Override
        public void write(WireWriter out, short version) {
            out.string(transactionalId);
            out.string(groupId);
            out.int64(producerId);
            out.int16(epoch);
            if (version >= FIRST_VERSION_WITH_MEMBERSHIP) {
                out.int32(generationId);
                out.string(memberId);
                out.string(groupInstanceId);
            }
            out.structs(
                    ByTopic.group(offsets.entrySet(), entry -> entry.getKey().topic()), ofTopic -> {
                        out.string(ofTopic.get(0).getKey().topic());
                        out.structs(ofTopic, entry -> writeOffset(out, version, entry.getKey(), entry.getValue()));
                    });
            out.endStruct();
        }

        private static void writeOffset(
                WireWriter out, short version, TopicPartition partition, OffsetAndMetadata offset) {
            out.int32(partition.partition());
            out.int64(offset.offset());
            if (version >= 2) {
                out.int32(offset.leaderEpoch().orElse(-1));
            }
            out.string(offset.metadata());
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = in.int32();
            Reply reply = new Reply(ByTopic.readErrors(in, offsets.keySet()), throttleMs);
            in.endStruct();
            return reply;
        }
    }

    /** The reply, with a code for every partition of the call. */
    public record Reply(Map<TopicPartition, ErrorCode> errors, int throttleMs) implements Throttled {}
}
