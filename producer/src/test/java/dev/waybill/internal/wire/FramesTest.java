package dev.waybill.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;

/** Holds Waybill's bytes against Kafka's own message classes, in every version that Waybill speaks. */
class FramesTest {
    @Property(tries = 100, seed = "1")
    void kafkaReadsOurRequests(@ForAll long seed) {
        for (Exchange<?> exchange : Exchanges.ofEveryVersion(seed)) {
            ByteBuffer frame = join(Frames.encode(exchange.call(), exchange.version(), 77, "clïent"));
            assertThat(frame.getInt()).isEqualTo(frame.remaining());

            RequestHeader header = RequestHeader.parse(frame);
            ApiKeys key = ApiKeys.valueOf(exchange.call().api().name());
            assertThat(header).isEqualTo(new RequestHeader(key, exchange.version(), "clïent", 77));

            ApiMessage body = key.messageType.newRequest();
            body.read(new ByteBufferAccessor(frame), exchange.version());
            assertThat(body).as("version %d", exchange.version()).isEqualTo(exchange.kafkaCall());
            assertThat(frame.remaining()).isZero();
        }
    }

    @Property(tries = 100, seed = "2")
    void weReadKafkasReplies(@ForAll long seed) {
        for (Exchange<?> exchange : Exchanges.ofEveryVersion(seed)) {
            Object reply = exchange.decode(exchange.replyFrame());
            if (reply instanceof SaslAuthenticate.Reply) {
                assertThat(reply).usingRecursiveComparison().isEqualTo(exchange.reply());
            } else {
                assertThat(reply).as("version %d", exchange.version()).isEqualTo(exchange.reply());
            }
        }
    }

    @Example
    void batchesAreSharedAndNotConsumed() {
        ByteBuffer batch = ByteBuffer.wrap(new byte[100], 10, 80);
        var part = new Produce.Part(new TopicPartition("prices", 0), Uuid.ZERO_UUID, batch);

        ByteBuffer[] pieces = Frames.encode(new Produce.Call(null, (short) -1, 1, List.of(part)), (short) 9, 1, "c");
        batch.putLong(batch.limit() - Long.BYTES, 0x1122334455667788L);
        ByteBuffer frame = join(pieces);

        int closingTags = 3;
        assertThat(frame.getLong(frame.limit() - closingTags - Long.BYTES)).isEqualTo(0x1122334455667788L);
        assertThat(batch.position()).isEqualTo(10);
    }

    @Example
    void aRefusedApiVersionsRequestIsAnsweredInVersionZero() {
        var refusal = new ApiVersionsResponseData().setErrorCode(ErrorCode.UNSUPPORTED_VERSION.code());
        refusal.apiKeys()
                .add(new ApiVersionsResponseData.ApiVersion()
                        .setApiKey((short) 18)
                        .setMaxVersion((short) 3));
        var call = new ApiVersions.Call("waybill", "1", null, -1);
        ByteBuffer frame = new Exchange<>((short) 0, call, null, null, refusal).replyFrame();

        ApiVersions.Reply reply = Frames.decode(call, (short) 5, Exchange.CORRELATION_ID, frame);

        assertThat(reply.error()).isEqualTo(ErrorCode.UNSUPPORTED_VERSION);
        assertThat(reply.highest(Api.API_VERSIONS)).isEqualTo((short) 3);
    }

    @Example
    void theHighestVersionSuitsBothSidesAndTheCeiling() {
        var ranges = Map.of(
                Api.PRODUCE, new ApiVersions.Range(3, 20),
                Api.METADATA, new ApiVersions.Range(0, 0),
                Api.END_TXN, new ApiVersions.Range(5, 5));
        var broker = new ApiVersions.Reply(ErrorCode.NONE, ranges, -1, 0, 0);

        assertThat(broker.highest(Api.PRODUCE)).isEqualTo((short) 13);
        assertThat(broker.highest(Api.PRODUCE, 11)).isEqualTo((short) 11);
        assertThat(broker.highest(Api.METADATA)).as("too old").isEqualTo((short) -1);
        assertThat(broker.highest(Api.END_TXN, 4)).as("too new").isEqualTo((short) -1);
        assertThat(broker.highest(Api.SASL_HANDSHAKE)).as("not offered").isEqualTo((short) -1);
    }

    @Example
    void everyVersionOfTheRequestsThatKafkaProducerSendsIsSpoken() {
        // Version 0 of these three serves only brokers that have no Produce 3 or no SaslAuthenticate.
        var fromVersion1 = Set.of(Api.METADATA, Api.FIND_COORDINATOR, Api.SASL_HANDSHAKE);
        for (Api api : Api.values()) {
            int oldest =
                    fromVersion1.contains(api) ? 1 : ApiKeys.valueOf(api.name()).oldestVersion();
            assertThat((int) api.minVersion()).as("%s", api).isEqualTo(oldest);
        }
    }

    @Example
    void saslBytesAreNeverShown() {
        byte[] secret = "hunter2".getBytes(UTF_8);

        assertThat(new SaslAuthenticate.Call(secret)).hasToString("SaslAuthenticate.Call");
        assertThat(new SaslAuthenticate.Reply(ErrorCode.NONE, null, secret, 5))
                .hasToString("SaslAuthenticate.Reply[error=NONE, sessionLifetimeMs=5]");
    }

    private static ByteBuffer join(ByteBuffer[] pieces) {
        ByteBuffer whole = ByteBuffer.allocate(
                Arrays.stream(pieces).mapToInt(ByteBuffer::remaining).sum());
        Arrays.stream(pieces).forEach(whole::put);
        return whole.flip();
    }
}
