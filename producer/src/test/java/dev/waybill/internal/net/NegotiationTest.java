package dev.waybill.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.link.WrongBrokerException;
import dev.waybill.internal.net.FakeBroker.Peer;
import dev.waybill.internal.net.FakeBroker.Received;
import dev.waybill.internal.wire.Api;
import java.io.IOException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NegotiationTest {
    @AutoClose
    private final Driver driver = new Driver();

    @AutoClose
    private FakeBroker broker;

    @AutoClose
    private Peer peer;

    private Driver.Client client;

    @BeforeEach
    void connect() throws IOException {
        broker = new FakeBroker();
        client = driver.connect(broker.endpoint(), "our-cluster");
        peer = broker.accept();
    }

    @ParameterizedTest
    @CsvSource({"3, 3", "4, 4", ", 0"})
    void anOlderBrokerIsAskedAgainInItsOwnVersion(Short listed, short expected) throws Exception {
        ApiVersionsResponseData refusal = new ApiVersionsResponseData().setErrorCode((short) 35);
        if (listed != null) {
            refusal.apiKeys().add(new ApiVersion().setApiKey((short) 18).setMaxVersion(listed));
        }
        peer.write(peer.read().answer(refusal, (short) 0));

        Received second = peer.answer(FakeBroker.versions(11));

        assertThat(second.header().apiVersion()).isEqualTo(expected);
        assertThat(client.ready().highest(Api.PRODUCE)).isEqualTo((short) 11);
        assertThat(client.written)
                .as("the link's own requests are not reported")
                .hasValue(0);
    }

    @Test
    void anotherBrokerAtTheAddressIsFoundOut() throws Exception {
        Received request = peer.answer(new ApiVersionsResponseData().setErrorCode((short) 129));

        ApiVersionsRequestData asked = (ApiVersionsRequestData) request.data();
        assertThat(asked.clusterId()).isEqualTo("our-cluster");
        assertThat(asked.nodeId()).isEqualTo(1);
        assertThat(client.closed())
                .isInstanceOf(WrongBrokerException.class)
                .hasMessageContaining("no longer broker 1 of cluster our-cluster");
    }

    @Test
    void aBrokerThatIsTooOldIsRefused() throws Exception {
        peer.answer(FakeBroker.versions(2));

        assertThat(client.closed())
                .isInstanceOf(UnsupportedVersionException.class)
                .hasMessageContainingAll(broker.endpoint().address(), "0 to 2", "from 3", "too old");
    }

    @Test
    void aLinkThatIsNotReadySaysWhatItWaitsForAndCanBeFinished() throws Exception {
        peer.read();

        assertThat(driver.call(client.link::stage)).isEqualTo("an answer to the first request");
        driver.run(client.link::finish);
        assertThat(client.closed()).hasMessageContaining("given up");
    }
}
