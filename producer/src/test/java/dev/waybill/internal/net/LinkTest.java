package dev.waybill.internal.net;

import static dev.waybill.internal.net.Driver.METADATA;
import static dev.waybill.internal.net.Driver.produce;
import static dev.waybill.internal.net.FakeBroker.metadata;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.internal.net.FakeBroker.Peer;
import dev.waybill.internal.wire.Frames;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.internal.wire.Request;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.ProduceResponseData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The contract of a ready link, in the clear and under TLS. */
@ParameterizedClass
@EnumSource(Wire.class)
class LinkTest {
    private final Wire wire;
    private final Random random = new Random(7);
    private FakeBroker broker;
    private Driver driver;
    private Driver.Client client;
    private Peer peer;

    LinkTest(Wire wire) {
        this.wire = wire;
    }

    @BeforeEach
    void start() throws Exception {
        broker = wire.broker();
        driver = wire.driver();
        connect();
    }

    private void connect() throws Exception {
        client = driver.connect(broker.endpoint());
        peer = broker.accept().greet();
        client.ready();
    }

    @AfterEach
    void stop() throws IOException {
        driver.close();
        peer.close();
        broker.close();
        assertThat(driver.crash).isNotDone();
    }

    @Test
    void requestsLargerThanEveryBufferArriveByteForByte() throws Exception {
        for (int parts : new int[] {1, 3, 700}) {
            ByteBuffer[] batches = Stream.generate(() -> randomBytes(1 + random.nextInt(1_500_000 / parts)))
                    .limit(parts)
                    .toArray(ByteBuffer[]::new);
            Request<?> request = produce(batches);
            client.send(request);

            FakeBroker.Received received = peer.read();

            assertThat(received.body().rewind()).isEqualTo(encoded(request, received));
        }
    }

    @Test
    void aRequestIsReportedAsWrittenExactlyIfItArrivesWhole() throws Exception {
        ByteBuffer bytes = randomBytes(200_000);
        for (int largest : new int[] {300, 5_000, 20_000, 200_000}) {
            Request<?>[] requests = Stream.generate(() -> produce(bytes.slice(0, 1 + random.nextInt(largest))))
                    .limit(2_000_000 / largest)
                    .toArray(Request<?>[]::new);
            client.send(requests);
            peer.read();
            driver.run(client.link::close);

            assertThat(1 + countWholeFrames()).isEqualTo(client.written.get()).isLessThan(requests.length);
            assertThat(client.events).isEmpty();
            peer.close();
            connect();
        }
    }

    @Test
    void closingFromInsideAReportLetsNothingMoreOut() throws Exception {
        client.afterWritten = client.link::close;

        client.send(produce(randomBytes(10)), produce(randomBytes(10)));

        assertThat(countWholeFrames()).isEqualTo(1);
        assertThat(client.written).hasValue(1);
    }

    @Test
    void repliesKeepTheirOrderHoweverTheyAreCut() throws Exception {
        client.send(METADATA, METADATA, METADATA);
        MetadataResponseData large = metadata("third");
        for (int id = 0; id < 20_000; id++) {
            large.brokers()
                    .add(new MetadataResponseBroker()
                            .setNodeId(id)
                            .setHost("host")
                            .setPort(1));
        }

        for (byte single : peer.read().answer(metadata("first"))) {
            peer.write(new byte[] {single});
        }
        byte[] second = peer.read().answer(metadata("second"));
        byte[] third = peer.read().answer(large);
        peer.write(ByteBuffer.allocate(second.length + third.length)
                .put(second)
                .put(third)
                .array());

        for (String expected : new String[] {"first", "second", "third"}) {
            assertThat(client.next(Metadata.Reply.class).clusterId()).isEqualTo(expected);
        }
    }

    @Test
    void aReplyToARequestThatExpectsNoneIsDiscarded() throws Exception {
        client.send(produce(randomBytes(10)), produce(randomBytes(10)), METADATA, produce(randomBytes(10)));

        peer.read();
        peer.answer(new ProduceResponseData());
        peer.answer(metadata("wanted"));
        peer.answer(new ProduceResponseData());
        peer.hangUp();

        assertThat(client.next(Metadata.Reply.class).clusterId()).isEqualTo("wanted");
        assertThat(client.closed()).hasMessage(broker.endpoint() + " closed the connection");
        assertThat(client.written).hasValue(4);
    }

    @Test
    void anIdleLinkNoticesThatTheBrokerHasGone() throws Exception {
        peer.hangUp();

        assertThat(client.closed()).isInstanceOf(NetworkException.class);
    }

    @Test
    void finishingDeliversAllThatWasQueuedAndWaitsForTheBroker() throws Exception {
        client.send(produce(randomBytes(400_000)), produce(randomBytes(400_000)));
        driver.run(client.link::finish);

        peer.read();
        peer.read();

        assertThatThrownBy(peer::read).isInstanceOf(EOFException.class);
        peer.hangUp();
        assertThat(client.closed()).isInstanceOf(NetworkException.class);
        assertThat(client.written).hasValue(2);
    }

    private int countWholeFrames() throws SocketTimeoutException {
        for (int count = 0; ; count++) {
            try {
                peer.read();
            } catch (SocketTimeoutException stillOpen) {
                throw stillOpen;
            } catch (IOException end) {
                return count;
            }
        }
    }

    private static ByteBuffer encoded(Request<?> request, FakeBroker.Received as) {
        ByteBuffer all = ByteBuffer.allocate(Integer.BYTES + as.body().limit());
        for (ByteBuffer part : Frames.encode(request, (short) 9, as.header().correlationId(), "test")) {
            all.put(part);
        }
        return all.position(Integer.BYTES);
    }

    private ByteBuffer randomBytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return ByteBuffer.wrap(bytes);
    }
}
