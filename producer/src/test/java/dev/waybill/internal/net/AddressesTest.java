package dev.waybill.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.internal.model.Endpoint;
import java.net.InetAddress;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From settings to addresses and socket options. Nothing here connects, or asks a real resolver. */
class AddressesTest {
    private static InetAddress[] resolve(String host) throws UnknownHostException {
        if (host.startsWith("missing")) {
            throw new UnknownHostException(host);
        }
        return new InetAddress[] {
            InetAddress.getAllByName("127.0.0.1")[0],
            InetAddress.getAllByName("::1")[0],
            InetAddress.getAllByName("127.0.0.2")[0]
        };
    }

    private static List<Endpoint> bootstrap(Map<String, ?> settings) {
        return Bootstrap.endpoints(Driver.config(settings), AddressesTest::resolve);
    }

    @Test
    void serversAreNumberedWithUnresolvableOnesLast() {
        assertThat(bootstrap(Map.of("bootstrap.servers", "missing:4, a.example:1,SASL_SSL://b_1:2 ,[::1]:3")))
                .containsExactly(
                        new Endpoint(-1, "a.example", 1, null),
                        new Endpoint(-2, "b_1", 2, null),
                        new Endpoint(-3, "::1", 3, null),
                        new Endpoint(-4, "missing", 4, null));
    }

    @ParameterizedTest
    @CsvSource({
        "host, Invalid url",
        "host:, Invalid url",
        ":9092, Invalid url",
        "a:1 b:2, separated by commas",
        "alice:hunter2@host:1, ...@host:1",
        "host:65536, Invalid port",
        "host:99999999999999999999, Invalid port",
        "missing:1, unknown host missing"
    })
    void aBadEntryIsNamed(String servers, String complaint) {
        assertThatThrownBy(() -> bootstrap(Map.of("bootstrap.servers", servers)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("bootstrap.servers", complaint)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aResolveTimeoutDefersTheLookup() {
        assertThat(bootstrap(Map.of("bootstrap.servers", "missing:1", "bootstrap.resolve.timeout.ms", 1000)))
                .containsExactly(new Endpoint(-1, "missing", 1, null));
    }

    @Test
    void canonicalLookupReplacesAnAliasByTheNameOfItsAddress() {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        Map<String, String> settings =
                Map.of("bootstrap.servers", "alias:1", "client.dns.lookup", "resolve_canonical_bootstrap_servers_only");

        assertThat(Bootstrap.endpoints(Driver.config(settings), host -> new InetAddress[] {loopback}))
                .containsExactly(new Endpoint(-1, loopback.getCanonicalHostName(), 1, null));
    }

    @Test
    void aNameKeepsItsAddressUntilThatFails() {
        Connector connector = new Connector(Driver.config(Map.of()), AddressesTest::resolve);
        Endpoint endpoint = new Endpoint(1, "broker", 1, null);
        List<String> chosen = new ArrayList<>();

        for (boolean fails : new boolean[] {false, true, true, false}) {
            chosen.add(connector.lookUp(endpoint).getAddress().getHostAddress());
            if (fails) {
                connector.moveOn(endpoint);
            }
        }

        assertThat(chosen).containsExactly("127.0.0.1", "127.0.0.1", "127.0.0.2", "127.0.0.1");
    }

    @Test
    void onlyABufferSizeThatTheUserSetIsApplied() throws Exception {
        try (SocketChannel untouched = SocketChannel.open();
                SocketChannel socket = SocketChannel.open()) {
            new Connector(Driver.config(Map.of("send.buffer.bytes", 77_000)), AddressesTest::resolve).configure(socket);

            assertThat(socket.getOption(StandardSocketOptions.SO_SNDBUF)).isEqualTo(77_000);
            assertThat(socket.getOption(StandardSocketOptions.SO_RCVBUF))
                    .isEqualTo(untouched.getOption(StandardSocketOptions.SO_RCVBUF));
            assertThat(socket.getOption(StandardSocketOptions.TCP_NODELAY)).isTrue();
            assertThat(socket.getOption(StandardSocketOptions.SO_KEEPALIVE)).isTrue();
        }
    }
}
