package dev.waybill.bench.driver;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;

/** A blocking connection to a broker, on which any error in a reply is an exception. */
final class PlainConnection implements Closeable {
    private final SocketChannel socket;
    private final DataInputStream replies;

    PlainConnection(String hostAndPort) throws IOException {
        URI address = URI.create("kafka://" + hostAndPort);
        socket = SocketChannel.open(new InetSocketAddress(address.getHost(), address.getPort()));
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        replies = new DataInputStream(Channels.newInputStream(socket));
    }

    /** The request's bytes with their length in front, in a buffer that the socket need not copy. */
    static ByteBuffer frame(RequestHeader header, AbstractRequest request) {
        ByteBuffer body = request.serializeWithHeader(header);
        return ByteBuffer.allocateDirect(Integer.BYTES + body.remaining())
                .putInt(body.remaining())
                .put(body)
                .flip();
    }

    AbstractResponse call(AbstractRequest request) throws IOException {
        RequestHeader header = new RequestHeader(request.apiKey(), request.version(), "ceiling", 0);
        write(frame(header, request));
        return read(header);
    }

    void write(ByteBuffer frame) throws IOException {
        while (frame.hasRemaining()) {
            socket.write(frame);
        }
    }

    AbstractResponse read(RequestHeader request) throws IOException {
        byte[] bytes = new byte[replies.readInt()];
        replies.readFully(bytes);
        AbstractResponse reply = AbstractResponse.parseResponse(ByteBuffer.wrap(bytes), request);
        if (!Set.of(Errors.NONE).containsAll(reply.errorCounts().keySet())) {
            throw new IOException("The broker answered " + request.apiKey() + " with " + reply.errorCounts());
        }
        return reply;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
