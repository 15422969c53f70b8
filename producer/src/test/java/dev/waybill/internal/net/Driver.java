package dev.waybill.internal.net;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.link.Link;
import dev.waybill.internal.link.StateMachine;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.internal.wire.Produce;
import dev.waybill.internal.wire.Request;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;

/** A running loop whose machine does what the test tells it to. */
final class Driver implements StateMachine, AutoCloseable {
    static final Request<Metadata.Reply> METADATA = new Metadata.Call(List.of());

    final NetworkLoop loop;
    final AtomicInteger passes = new AtomicInteger();
    final CompletableFuture<Throwable> crash = new CompletableFuture<>();
    private final Queue<Runnable> commands = new ConcurrentLinkedQueue<>();
    private volatile boolean stopped;

    Driver() {
        this(Map.of());
    }

    Driver(Map<String, ?> settings) {
        this(new NetworkLoop(config(settings), "test", ProducerListener.NONE, InetAddress::getAllByName));
    }

    Driver(NetworkLoop loop) {
        this.loop = loop;
        loop.start(this);
    }

    static ProducerConfig config(Map<String, ?> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.putIfAbsent("bootstrap.servers", "never-used:1");
        all.put("key.serializer", StringSerializer.class);
        all.put("value.serializer", StringSerializer.class);
        return new ProducerConfig(all);
    }

    /** A request with {@code acks=0}, which gets no reply. */
    static Request<?> produce(ByteBuffer... batches) {
        List<Produce.Part> parts = new ArrayList<>();
        for (ByteBuffer batch : batches) {
            parts.add(new Produce.Part(new TopicPartition("t", parts.size()), Uuid.ZERO_UUID, batch));
        }
        return new Produce.Call(null, (short) 0, 1000, parts);
    }

    /** Runs a command on the network thread, without waiting for it. */
    void post(Runnable command) {
        commands.add(command);
        loop.wakeUp();
    }

    <T> T call(Supplier<T> command) {
        return CompletableFuture.supplyAsync(command, this::post)
                .orTimeout(30, SECONDS)
                .join();
    }

    void run(Runnable command) {
        CompletableFuture.runAsync(command, this::post).orTimeout(30, SECONDS).join();
    }

    Client connect(Endpoint endpoint) {
        return connect(endpoint, null);
    }

    Client connect(Endpoint endpoint, String clusterId) {
        Client client = new Client();
        run(() -> client.link = loop.connect(endpoint, clusterId, client));
        return client;
    }

    @Override
    public void setTime(long nowNs) {}

    @Override
    public long work() {
        passes.incrementAndGet();
        Runnable command = commands.poll();
        if (command != null) {
            command.run();
        }
        return commands.isEmpty() ? NO_DEADLINE : 0;
    }

    @Override
    public boolean isStopped() {
        return stopped;
    }

    @Override
    public void crash(Throwable cause) {
        crash.complete(cause);
    }

    @Override
    public void close() {
        stopped = true;
        loop.wakeUp();
        try {
            assertThat(loop.awaitEnd(SECONDS.toNanos(30))).isTrue();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A link, with its events in order. Writes are counted apart. */
    final class Client implements Link.Listener {
        final BlockingQueue<Object> events = new LinkedBlockingQueue<>();
        final AtomicInteger written = new AtomicInteger();
        volatile Link link;
        volatile Runnable afterWritten = () -> {};

        void send(Request<?>... requests) {
            run(() -> List.of(requests).forEach(request -> link.send(request, (short) 9)));
        }

        <T> T next(Class<T> type) throws InterruptedException {
            Object event = events.poll(30, SECONDS);
            assertThat(event).isInstanceOf(type);
            return type.cast(event);
        }

        ApiVersions.Reply ready() throws InterruptedException {
            return next(ApiVersions.Reply.class);
        }

        KafkaException closed() throws InterruptedException {
            return next(KafkaException.class);
        }

        @Override
        public void onReady(ApiVersions.Reply versions) {
            events.add(versions);
        }

        @Override
        public void onWritten() {
            written.incrementAndGet();
            afterWritten.run();
        }

        @Override
        public void onReply(Object reply) {
            events.add(reply);
        }

        @Override
        public void onClosed(KafkaException cause) {
            events.add(cause);
        }
    }
}
