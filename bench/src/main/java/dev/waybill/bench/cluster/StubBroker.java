package dev.waybill.bench.cluster;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Destination;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** A broker on loopback that counts records, acknowledges them, and keeps none. It serves a connection per thread. */
public final class StubBroker implements Cluster {
    private final ServerSocket server;
    private final Node node;
    private final StubReplies replies;

    /** Starts to listen on a free port. */
    public StubBroker() throws IOException {
        server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        node = new Node(1, server.getInetAddress().getHostAddress(), server.getLocalPort());
        replies = new StubReplies(node);
        inBackground(this::accept);
    }

    private interface SocketTask {
        void run() throws IOException;
    }

    private static void inBackground(SocketTask task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (IOException closed) {
                // A task ends when its socket does. If that is too soon, the run's count of records shows it.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void accept() throws IOException {
        while (true) {
            Socket client = server.accept();
            client.setTcpNoDelay(true);
            inBackground(() -> serve(client));
        }
    }

    private void serve(Socket client) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(client.getInputStream()));
                DataOutputStream out = new DataOutputStream(new BufferedOutputStream(client.getOutputStream()))) {
            while (true) {
                byte[] request = new byte[in.readInt()];
                in.readFully(request);
                ByteBuffer reply = answer(ByteBuffer.wrap(request));
                out.writeInt(reply.remaining());
                out.write(reply.array(), reply.arrayOffset(), reply.remaining());
                out.flush();
            }
        }
    }

    private ByteBuffer answer(ByteBuffer bytes) {
        RequestHeader header = RequestHeader.parse(bytes);
        ApiMessage request = AbstractRequest.parseRequest(
                        header.apiKey(), header.apiVersion(), new ByteBufferAccessor(bytes))
                .request
                .data();
        ResponseHeader replyHeader = header.toResponseHeader();
        return RequestUtils.serialize(
                replyHeader.data(), replyHeader.headerVersion(), replies.to(request), header.apiVersion());
    }

    @Override
    public List<String> clientSettings(Destination destination, ClientSpec.Kind kind) {
        return List.of("bootstrap.servers=" + node.host() + ":" + node.port());
    }

    @Override
    public void createTopic(String topic, int partitions, boolean keepsAll) {
        replies.holdOnly(topic, partitions);
    }

    @Override
    public long records(String topic) {
        return replies.records();
    }

    @Override
    public void deleteTopic(String topic) {
        replies.holdOnly(topic, 0);
    }

    @Override
    public Map<String, Long> counters(String topic) {
        return Map.of();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
