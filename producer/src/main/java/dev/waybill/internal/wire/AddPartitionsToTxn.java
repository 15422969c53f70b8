package dev.waybill.internal.wire;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Makes partitions part of the open transaction. Under {@code transaction.version} 1 it precedes their first batch. */
public final class AddPartitionsToTxn {
    private AddPartitionsToTxn() {}

    /** The request. */
    public record Call(String transactionalId, long producerId, short epoch, List<TopicPartition> partitions)
            implements Request<Reply> {
        @Override
        public Api api() {
            return Api.ADD_PARTITIONS_TO_TXN;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.string(transactionalId);
            out.int64(producerId);
            out.int16(epoch);
            out.structs(ByTopic.group(partitions, TopicPartition::topic), ofTopic -> {
                out.string(ofTopic.get(0).topic());
                out.array(ofTopic, partition -> out.int32(partition.partition()));
            });
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = in.int32();
            Reply reply = new Reply(ByTopic.readErrors(in, partitions), throttleMs);
            in.endStruct();
            return reply;
        }
    }

    /** The reply, with a code for every partition of the call. */
    public record Reply(Map<TopicPartition, ErrorCode> errors, int throttleMs) implements Throttled {}
}
