package dev.waybill.internal.net;

import static org.apache.kafka.clients.producer.ProducerConfig.RECEIVE_BUFFER_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.SEND_BUFFER_CONFIG;

import dev.waybill.internal.model.Endpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Chooses the IP address for each new connection, and sets its socket up. */
final class Connector {
    /** Turns a host name into at least one address. It may block. */
    interface Resolver {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    private static final int LEFT_TO_THE_OS = -1;

    private final Resolver resolver;
    private final int sendBufferBytes;
    private final int receiveBufferBytes;
    private final Map<String, Integer> failuresByAddress = new ConcurrentHashMap<>();

    Connector(ProducerConfig config, Resolver resolver) {
        this.resolver = resolver;
        sendBufferBytes = explicitSize(config, SEND_BUFFER_CONFIG);
        receiveBufferBytes = explicitSize(config, RECEIVE_BUFFER_CONFIG);
    }

    /** Fixing a size turns off the kernel's own tuning, which beats Kafka's defaults. */
    private static int explicitSize(ProducerConfig config, String key) {
        return config.originals().containsKey(key) ? config.getInt(key) : LEFT_TO_THE_OS;
    }

    /** Looks the host up afresh, which may block. A name keeps to one of its addresses until that one fails. */
    InetSocketAddress lookUp(Endpoint endpoint) {
        try {
            InetAddress[] all = resolver.resolve(endpoint.host());
            // The JVM lists its preferred IP version first. The other often has no route, which would hide the true
            // cause.
            List<InetAddress> preferred = Arrays.stream(all)
                    .filter(address -> address.getAddress().length == all[0].getAddress().length)
                    .toList();
            int turn = failuresByAddress.getOrDefault(endpoint.address(), 0);
            return new InetSocketAddress(preferred.get(Math.floorMod(turn, preferred.size())), endpoint.port());
        } catch (UnknownHostException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Notes that a connection ended before it was ready, so that the next one tries the name's next address. */
    void moveOn(Endpoint endpoint) {
        failuresByAddress.merge(endpoint.address(), 1, Integer::sum);
    }

    void configure(SocketChannel socket) throws IOException {
        socket.configureBlocking(false);
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        if (sendBufferBytes > 0) {
            socket.setOption(StandardSocketOptions.SO_SNDBUF, sendBufferBytes);
        }
        if (receiveBufferBytes > 0) {
            socket.setOption(StandardSocketOptions.SO_RCVBUF, receiveBufferBytes);
        }
    }
}
