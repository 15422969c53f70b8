package dev.waybill.internal.wire;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Asks a leader where partitions' logs start, or how far they are committed. */
public final class ListOffsets {
    public static final long LATEST = -1;
    public static final long EARLIEST = -2;

    private static final int CONSUMER = -1;

    private ListOffsets() {}

    /**
     * The request.
     *
     * @param which {@link #LATEST} or {@link #EARLIEST}
     */
    public record Call(List<TopicPartition> partitions, long which) implements Request<Reply> {
        @Override
        public Api api() {
            return Api.LIST_OFFSETS;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.int32(CONSUMER);
            if (version >= 2) {
                out.int8(0); // read_uncommitted
            }
            out.structs(ByTopic.group(partitions, TopicPartition::topic), ofTopic -> {
                out.string(ofTopic.get(0).topic());
                out.structs(ofTopic, partition -> {
                    out.int32(partition.partition());
                    if (version >= 4) {
                        out.int32(-1); // any leader epoch
                    }
                    out.int64(which);
                });
            });
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = version >= 2 ? in.int32() : 0;
            Map<TopicPartition, Result> results = ByTopic.read(in, partitions, () -> {
                ErrorCode error = in.error();
                in.skip(Long.BYTES); // timestamp
                long offset = in.int64();
                in.skip(version >= 4 ? Integer.BYTES : 0); // leader epoch
                return new Result(error, offset);
            });
            return new Reply(results, throttleMs);
        }
    }

    /** The reply, with a result for each partition that was asked about. */
    public record Reply(Map<TopicPartition, Result> results, int throttleMs) implements Throttled {}

    /** One partition's offset, which is -1 after an error. */
    public record Result(ErrorCode error, long offset) {}
}
