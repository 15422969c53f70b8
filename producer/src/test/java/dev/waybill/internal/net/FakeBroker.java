package dev.waybill.internal.net;

import dev.waybill.internal.model.Endpoint;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import javax.net.ServerSocketFactory;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** A loopback server that the test's own thread plays, step by step, with Kafka's classes for the bytes. */
final class FakeBroker implements AutoCloseable {
    private static final int PATIENCE_MS = 30_000;

    private final ServerSocket server;

    FakeBroker() throws IOException {
        this(ServerSocketFactory.getDefault());
    }

    FakeBroker(ServerSocketFactory factory) throws IOException {
        server = factory.createServerSocket();
        server.setReceiveBufferSize(64 * 1024);
        server.bind(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0));
        server.setSoTimeout(PATIENCE_MS);
    }

    Endpoint endpoint() {
        return new Endpoint(1, "127.0.0.1", server.getLocalPort(), null);
    }

    Peer accept() throws IOException {
        Socket socket = server.accept();
        socket.setSoTimeout(PATIENCE_MS);
        socket.setTcpNoDelay(true);
        return new Peer(socket);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    static ApiVersionsResponseData versions(int highestProduce) {
        ApiVersionsResponseData versions = new ApiVersionsResponseData();
        for (ApiKeys key :
                List.of(ApiKeys.PRODUCE, ApiKeys.METADATA, ApiKeys.SASL_HANDSHAKE, ApiKeys.SASL_AUTHENTICATE)) {
            short highest = key == ApiKeys.PRODUCE ? (short) highestProduce : key.latestVersion();
            versions.apiKeys().add(new ApiVersion().setApiKey(key.id).setMaxVersion(highest));
        }
        return versions;
    }

    static MetadataResponseData metadata(String clusterId) {
        return new MetadataResponseData().setClusterId(clusterId);
    }

    /** A request as it arrived. */
    record Received(RequestHeader header, ByteBuffer body) {
        ApiMessage data() {
            return AbstractRequest.parseRequest(
                            header.apiKey(), header.apiVersion(), new ByteBufferAccessor(body.duplicate()))
                    .request
                    .data();
        }

        byte[] answer(ApiMessage reply) {
            return answer(reply, header.apiVersion());
        }

        byte[] answer(ApiMessage reply, short version) {
            ObjectSerializationCache cache = new ObjectSerializationCache();
            int tags = header.apiKey().responseHeaderVersion(version);
            int size = Integer.BYTES + tags + reply.size(cache, version);
            ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + size);
            frame.putInt(size).putInt(header.correlationId()).put(new byte[tags]);
            reply.write(new ByteBufferAccessor(frame), cache, version);
            return frame.array();
        }
    }

    /** The broker's end of one connection. */
    record Peer(Socket socket) implements AutoCloseable {
        Received read() throws IOException {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            byte[] bytes = new byte[in.readInt()];
            in.readFully(bytes);
            ByteBuffer frame = ByteBuffer.wrap(bytes);
            return new Received(RequestHeader.parse(frame), frame);
        }

        void write(byte[] bytes) throws IOException {
            OutputStream out = socket.getOutputStream();
            out.write(bytes);
            out.flush();
        }

        /** Answers the next request, and returns it. */
        Received answer(ApiMessage reply) throws IOException {
            Received request = read();
            write(request.answer(reply));
            return request;
        }

        Peer greet() throws IOException {
            answer(versions(13));
            return this;
        }

        void hangUp() throws IOException {
            socket.close();
        }

        @Override
        public void close() throws IOException {
            hangUp();
        }
    }
}
