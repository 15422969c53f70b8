package dev.waybill.internal.net;

import static dev.waybill.internal.net.Driver.METADATA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.waybill.internal.net.FakeBroker.Peer;
import dev.waybill.internal.net.FakeBroker.Received;
import dev.waybill.internal.wire.Metadata;
import java.io.EOFException;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test starts with a link whose SASL session has just run out. */
class SessionTest {
    @AutoClose
    private final Driver driver = new Driver(Map.of(
            "security.protocol", "SASL_PLAINTEXT",
            "sasl.mechanism", "PLAIN",
            "sasl.jaas.config", PlainLoginModule.class.getName() + " required username=alice password=secret;"));

    @AutoClose
    private FakeBroker broker;

    @AutoClose
    private Peer peer;

    private Driver.Client client;

    @BeforeEach
    void logInBriefly() throws Exception {
        broker = new FakeBroker();
        client = driver.connect(broker.endpoint());
        peer = broker.accept().greet();
        answerLogin(new SaslAuthenticateResponseData().setSessionLifetimeMs(1));
        peer.greet();
        client.ready();
        long readyNs = System.nanoTime();
        await().until(() -> System.nanoTime() - readyNs > TimeUnit.MILLISECONDS.toNanos(1));
    }

    @Test
    void requestsWaitForTheRenewalAndThenLeaveInOrder() throws Exception {
        client.send(METADATA, METADATA);
        driver.run(client.link::finish);

        answerLogin(new SaslAuthenticateResponseData());
        peer.answer(FakeBroker.metadata("first"));
        peer.answer(FakeBroker.metadata("second"));

        assertThat(client.next(Metadata.Reply.class).clusterId()).isEqualTo("first");
        assertThat(client.next(Metadata.Reply.class).clusterId()).isEqualTo("second");
        assertThat(client.written).hasValue(2);
        assertThatThrownBy(peer::read).isInstanceOf(EOFException.class);
    }

    @Test
    void refusedCredentialsEndTheLinkWithNothingWritten() throws Exception {
        client.send(METADATA);

        answerLogin(new SaslAuthenticateResponseData().setErrorCode((short) 58).setErrorMessage("revoked"));

        assertThat(client.closed())
                .isInstanceOf(SaslAuthenticationException.class)
                .hasMessageContaining("revoked");
        assertThat(client.written).hasValue(0);
        assertThatThrownBy(peer::read).isInstanceOf(EOFException.class);
    }

    @Test
    void aRenewalThatCameTooSoonCanBeRetriedOnANewLink() throws Exception {
        client.send(METADATA);

        peer.answer(new SaslHandshakeResponseData().setErrorCode((short) 34));

        assertThat(client.closed()).isInstanceOf(NetworkException.class);
    }

    private void answerLogin(SaslAuthenticateResponseData verdict) throws IOException {
        assertThat(peer.answer(new SaslHandshakeResponseData()).header().apiKey())
                .isEqualTo(ApiKeys.SASL_HANDSHAKE);
        Received login = peer.answer(verdict);
        assertThat(((SaslAuthenticateRequestData) login.data()).authBytes())
                .isEqualTo("\0alice\0secret".getBytes(UTF_8));
    }
}
