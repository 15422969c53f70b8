package dev.waybill.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.ApiMessage;

/** Whatever a peer sends, a reader gives a reply or a MalformedReplyException, and takes little memory. */
class MalformedReplyTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** Room for the stack traces of exceptions, and for what the JVM links on first use. */
    private static final int FIXED_ALLOWANCE = 256 * 1024;

    private static final List<byte[]> ABSURD_NUMBERS = Stream.of(
                    "ffffffff07",
                    "ffffffff0f",
                    "ffffffffffff",
                    "80808020",
                    "7fffffff",
                    "00ffffff",
                    "80000000",
                    "7fff",
                    "00")
            .map(HexFormat.of()::parseHex)
            .toList();

    @Property(tries = 30, seed = "3")
    void garbledRepliesAreReadOrRefusedCheaply(@ForAll long seed) {
        Random random = new Random(seed);
        int refused = 0;
        for (Exchange<?> exchange : Exchanges.ofEveryVersion(seed)) {
            ByteBuffer intact = exchange.replyFrame();
            exchange.decode(intact);
            for (int i = 0; i < 25; i++) {
                ByteBuffer frame = garble(intact, random);
                long before = THREADS.getCurrentThreadAllocatedBytes();
                refused += isRefused(exchange, frame) ? 1 : 0;
                long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
                assertThat(allocated).isLessThan(FIXED_ALLOWANCE + 16L * frame.remaining());
            }
        }
        assertThat(refused).isPositive();
    }

    @Property(tries = 3, seed = "4")
    void everyTruncationIsRefused(@ForAll long seed) {
        for (Exchange<?> exchange : Exchanges.ofEveryVersion(seed)) {
            ByteBuffer frame = exchange.replyFrame();
            for (int length = 0; length < Math.min(frame.remaining(), 1000); length++) {
                assertThat(isRefused(exchange, frame.slice(0, length))).isTrue();
            }
        }
    }

    @Example
    void theMessageNamesTheCause() {
        assertRefused("00000008 0000 00000000", "wrong correlation id, 8 instead of 7");
        assertRefused("00000007 00", "truncated");
        assertRefused("00000007 0000 7fffffff", "absurd count of 2147483647");
        assertRefused("00000007 0000 00000001 fffe", "absurd length of -2");
        assertRefused("00000007 0000 00000001 ffff", "is null");
        assertRefused("00000007 0000 00000000 0102", "2 bytes after its last field");
    }

    @Example
    void aProduceReplyMustAnswerExactlyWhatWasAsked() {
        List<Produce.Part> parts = IntStream.of(0, 1)
                .mapToObj(index ->
                        new Produce.Part(new TopicPartition("prices", index), Uuid.ZERO_UUID, ByteBuffer.allocate(0)))
                .toList();
        var call = new Produce.Call(null, (short) -1, 1, parts);

        assertRefused(call, produceReply("prices", 0), "leaves out 1");
        assertRefused(call, produceReply("prices", 0, 0), "twice");
        assertRefused(call, produceReply("prices", 0, 1, 2), "not asked about");
        assertRefused(call, produceReply("orders", 0, 1), "not asked about");
    }

    @Example
    void aTransactionReplyMustAnswerEveryPartition() {
        var call = new AddPartitionsToTxn.Call("t", 1, (short) 0, List.of(new TopicPartition("prices", 0)));

        assertRefused(call, new AddPartitionsToTxnResponseData(), "leaves out 1");
    }

    @Example
    void partitionsMustBeNumberedFromZero() {
        var call = new Metadata.Call(List.of("prices"));

        assertRefused(call, metadataReply(0, 2), "gaps or repeats");
        assertRefused(call, metadataReply(1, 1), "gaps or repeats");
        assertRefused(call, metadataReply(-1), "gaps or repeats");
    }

    private static ByteBuffer garble(ByteBuffer intact, Random random) {
        ByteBuffer frame =
                ByteBuffer.allocate(intact.remaining()).put(intact.duplicate()).flip();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int at = Integer.BYTES + random.nextInt(frame.limit() - Integer.BYTES);
            byte[] patch = random.nextBoolean()
                    ? new byte[] {(byte) random.nextInt()}
                    : ABSURD_NUMBERS.get(random.nextInt(ABSURD_NUMBERS.size()));
            frame.put(at, patch, 0, Math.min(patch.length, frame.limit() - at));
        }
        return frame;
    }

    private static boolean isRefused(Exchange<?> exchange, ByteBuffer frame) {
        try {
            exchange.decode(frame);
            return false;
        } catch (MalformedReplyException e) {
            return true;
        }
    }

    private static void assertRefused(String hex, String cause) {
        ByteBuffer frame = ByteBuffer.wrap(HexFormat.of().parseHex(hex.replace(" ", "")));
        assertThatThrownBy(() -> Frames.decode(new SaslHandshake.Call("PLAIN"), (short) 1, 7, frame))
                .isInstanceOf(MalformedReplyException.class)
                .hasMessageContainingAll("SASL_HANDSHAKE", cause);
    }

    private static void assertRefused(Request<?> call, ApiMessage kafkaReply, String cause) {
        var exchange = new Exchange<>(call.api().minVersion(), call, null, null, kafkaReply);
        assertThatThrownBy(() -> exchange.decode(exchange.replyFrame()))
                .isInstanceOf(MalformedReplyException.class)
                .hasMessageContaining(cause);
    }

    private static ProduceResponseData produceReply(String name, int... indexes) {
        var topic = new TopicProduceResponse().setName(name);
        IntStream.of(indexes)
                .forEach(index -> topic.partitionResponses().add(new PartitionProduceResponse().setIndex(index)));
        var reply = new ProduceResponseData();
        reply.responses().add(topic);
        return reply;
    }

    private static MetadataResponseData metadataReply(int... indexes) {
        var topic = new MetadataResponseTopic().setName("prices");
        IntStream.of(indexes)
                .forEach(index -> topic.partitions().add(new MetadataResponsePartition().setPartitionIndex(index)));
        var reply = new MetadataResponseData();
        reply.topics().add(topic);
        return reply;
    }
}
