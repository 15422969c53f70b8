package dev.waybill.internal.net;

import static dev.waybill.internal.net.Driver.METADATA;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.net.FakeBroker.Peer;
import dev.waybill.internal.wire.Metadata;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever is at the other end, the link closes with the address, the cause and the remedy, and the loop lives. */
class BrokenPeerTest {
    @AutoClose
    private final Driver driver = new Driver();

    @AutoClose
    private final FakeBroker broker = new FakeBroker();

    private final String address = broker.endpoint().address();

    BrokenPeerTest() throws IOException {}

    @AfterEach
    void theLoopLives() {
        assertThat(driver.crash).isNotDone();
    }

    @Test
    void nothingListens() throws Exception {
        try (Socket holder = new Socket()) {
            holder.bind(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0));
            Endpoint endpoint = new Endpoint(-1, "127.0.0.1", holder.getLocalPort(), null);

            assertThat(driver.connect(endpoint).closed())
                    .isInstanceOf(NetworkException.class)
                    .hasMessageContainingAll("connection refused by " + endpoint.address(), "bootstrap.servers");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            485454502f312e3120343030 | answered with HTTP
            7fffffff                 | absurd length, 2147483647 bytes
            ffffffff                 | absurd length, 4294967295 bytes
            00000003                 | absurd length, 3 bytes
            000000040000002a         | wrong correlation id, 42 instead of 0
            0100000080000000         | wrong correlation id
            0000000500000000ff       | garbled reply
            0000000b000000000000ffffffff07 | garbled reply
            """)
    void badBytesCloseTheLinkWithoutWaitingForMore(String hex, String cause) throws Exception {
        Driver.Client client = driver.connect(broker.endpoint());
        try (Peer peer = broker.accept()) {
            peer.read();
            peer.write(HexFormat.of().parseHex(hex));

            assertThat(client.closed())
                    .isInstanceOf(NetworkException.class)
                    .hasMessageContainingAll(address, cause, "port of a Kafka listener");
        }
    }

    @Test
    void aReplyThatNobodyAskedFor() throws Exception {
        Driver.Client client = driver.connect(broker.endpoint());
        try (Peer peer = broker.accept().greet()) {
            client.ready();
            peer.write(HexFormat.of().parseHex("0000000400000000"));

            assertThat(client.closed()).hasMessageContaining("none was due");
        }
    }

    @Test
    void aLengthIsNotBelievedUntilItsBytesArrive() throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Driver.Client client = driver.connect(broker.endpoint());
        long before;
        try (Peer peer = broker.accept()) {
            peer.read();
            before = driver.call(threads::getCurrentThreadAllocatedBytes);
            peer.write(ByteBuffer.allocate(5004).putInt(100_000_000).array());
        }

        assertThat(client.closed()).hasMessageContainingAll(address, "truncated reply (5000 of 100000000 bytes)");
        assertThat(driver.call(threads::getCurrentThreadAllocatedBytes) - before)
                .isLessThan(10_000_000);
    }

    @Test
    void plaintextToATlsPort() throws Exception {
        try (FakeBroker secured = Wire.TLS_1_3.broker()) {
            Driver.Client client = driver.connect(secured.endpoint());
            try (Peer peer = secured.accept()) {
                assertThatThrownBy(peer::read).isInstanceOf(SSLException.class);

                assertThat(client.closed())
                        .isInstanceOf(SslAuthenticationException.class)
                        .hasMessageContaining(
                                secured.endpoint().address() + " answered with TLS: set security.protocol=SSL");
            }
        }
    }

    @Test
    void tlsToAnHttpPort() throws Exception {
        try (Driver secured = Wire.TLS_1_3.driver()) {
            Driver.Client client = secured.connect(broker.endpoint());
            try (Peer peer = broker.accept()) {
                peer.write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(US_ASCII));

                assertThat(client.closed())
                        .isInstanceOf(SslAuthenticationException.class)
                        .hasMessageContainingAll(address, "does not speak TLS");
            }
        }
    }

    @Test
    void aHangUpDuringTheHandshakeIsFinalOnlyIfThePortAnswersPlaintext() throws Exception {
        try (Driver secured = Wire.TLS_1_3.driver()) {
            Driver.Client toDyingBroker = secured.connect(broker.endpoint());
            broker.accept().hangUp();
            broker.accept().hangUp();
            assertThat(toDyingBroker.closed())
                    .isInstanceOf(NetworkException.class)
                    .hasMessageContaining("during the TLS handshake");

            Driver.Client toPlaintext = secured.connect(broker.endpoint());
            broker.accept().hangUp();
            try (Peer probed = broker.accept()) {
                assertThat(probed.answer(FakeBroker.versions(13)).header().clientId())
                        .isEmpty();
                assertThat(toPlaintext.closed())
                        .isInstanceOf(SslAuthenticationException.class)
                        .hasMessageContainingAll(address, "security.protocol=PLAINTEXT");
            }
        }
    }

    @Test
    void aHangUpAtTheFirstRequestIsFinalIfThePortThenOffersSasl() throws Exception {
        hangUpAtTheFirstRequest();

        Driver.Client client = driver.connect(broker.endpoint());
        try (Peer peer = broker.accept().greet()) {
            peer.answer(new SaslHandshakeResponseData().setErrorCode((short) 33).setMechanisms(List.of("PLAIN")));

            assertThat(client.closed())
                    .isInstanceOf(SaslAuthenticationException.class)
                    .hasMessageContainingAll(address, "security.protocol=SASL_PLAINTEXT", "[PLAIN]");
        }
    }

    @Test
    void aHangUpAtTheFirstRequestIsForgottenIfThePortExpectsNoLogin() throws Exception {
        hangUpAtTheFirstRequest();

        Driver.Client client = driver.connect(broker.endpoint());
        try (Peer peer = broker.accept().greet()) {
            peer.answer(new SaslHandshakeResponseData().setErrorCode((short) 34));
            client.ready();
            client.send(METADATA);
            peer.answer(FakeBroker.metadata("fine"));

            assertThat(client.next(Metadata.Reply.class).clusterId()).isEqualTo("fine");
        }
    }

    private void hangUpAtTheFirstRequest() throws Exception {
        Driver.Client client = driver.connect(broker.endpoint());
        try (Peer peer = broker.accept().greet()) {
            client.ready();
            client.send(METADATA);
            peer.read();
        }
        assertThat(client.closed()).isInstanceOf(NetworkException.class);
    }
}
