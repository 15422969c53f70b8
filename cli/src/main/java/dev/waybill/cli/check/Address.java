package dev.waybill.cli.check;

import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.Node;

/** A host and port, as given in {@code bootstrap.servers} or as a broker advertises them. */
record Address(String host, int port) {
    /** Kafka allows a listener's name in front, and brackets around an IPv6 address. */
    private static final Pattern FORM = Pattern.compile("(?:[\\w.-]+://)?\\[?([\\w.%:-]+)]?:(\\d{1,5})");

    static Address parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xffff) {
            throw new UsageException("each address in --bootstrap-server must be HOST:PORT, such as localhost:9092");
        }
        return new Address(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    static Address of(Node broker) {
        return new Address(broker.host(), broker.port());
    }

    List<InetAddress> lookUp() throws UnknownHostException {
        return List.of(InetAddress.getAllByName(host));
    }

    /** Opens and closes a connection to the first of the host's addresses that accepts one, as a producer would. */
    void connect(Duration timeout) throws IOException {
        IOException last = new UnknownHostException(host);
        for (InetAddress candidate : lookUp()) {
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(candidate, port), (int) timeout.toMillis());
                return;
            } catch (IOException e) {
                last = e;
            }
        }
        throw last;
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
