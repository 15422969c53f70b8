package dev.waybill.internal.net;

import static dev.waybill.internal.net.Driver.METADATA;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.waybill.internal.link.StateMachine;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.net.FakeBroker.Peer;
import dev.waybill.internal.wire.Metadata;
import java.io.EOFException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.junit.jupiter.api.Test;

class NetworkLoopTest {
    private static final ProducerConfig DEFAULTS = Driver.config(Map.of());

    @Test
    void noWakeUpIsLost() {
        try (Driver driver = new Driver()) {
            // Each call waits for its pass, so one lost wake-up leaves it waiting until it times out.
            List<CompletableFuture<Void>> callers = IntStream.range(0, 3)
                    .mapToObj(caller -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, 5_000).forEach(i -> driver.run(() -> {})),
                            task -> new Thread(task).start()))
                    .toList();

            assertThat(callers).allSatisfy(caller -> assertThat(caller).succeedsWithin(Duration.ofMinutes(2)));
        }
    }

    @Test
    void anIdleLoopSleepsEvenAfterAnInterrupt() throws Exception {
        try (FakeBroker broker = new FakeBroker();
                Driver driver = new Driver()) {
            Driver.Client client = driver.connect(broker.endpoint());
            try (Peer peer = broker.accept()) {
                peer.greet();
                client.ready();
                driver.call(Thread::currentThread).interrupt();
                int passes = driver.call(driver.passes::get);

                await().during(Duration.ofMillis(300)).until(() -> driver.passes.get() <= passes + 3);
            }
        }
    }

    @Test
    void aDeadlineIsSleptThroughNotPolled() throws Exception {
        List<Long> times = new ArrayList<>();
        long delayNs = MILLISECONDS.toNanos(20) + 1;
        NetworkLoop loop = new NetworkLoop(DEFAULTS, "test", ProducerListener.NONE);

        loop.start(new StateMachine() {
            private long nowNs;

            @Override
            public void setTime(long nowNs) {
                this.nowNs = nowNs;
            }

            @Override
            public long work() {
                times.add(nowNs);
                return delayNs;
            }

            @Override
            public boolean isStopped() {
                return times.size() == 2;
            }

            @Override
            public void crash(Throwable cause) {}
        });

        assertThat(loop.awaitEnd(SECONDS.toNanos(30))).isTrue();
        assertThat(times.get(1) - times.get(0)).isGreaterThanOrEqualTo(delayNs);
    }

    @Test
    void anErrorInAListenerCrashesTheMachineAndClosesTheSockets() throws Exception {
        Error error = new StackOverflowError("in a listener");
        try (FakeBroker broker = new FakeBroker();
                Driver driver = new Driver()) {
            Driver.Client client = driver.connect(broker.endpoint());
            try (Peer peer = broker.accept().greet()) {
                client.ready();
                client.afterWritten = () -> {
                    throw error;
                };
                client.send(METADATA);

                assertThat(driver.crash.get(30, SECONDS)).isSameAs(error);
                peer.read();
                assertThatThrownBy(peer::read).isInstanceOf(EOFException.class);
            }
        }
    }

    @Test
    void aSlowLookupHoldsUpNeitherOtherLinksNorClose() throws Exception {
        CompletableFuture<InetAddress[]> slow = new CompletableFuture<>();
        Queue<String> lookups = new ConcurrentLinkedQueue<>();
        Connector.Resolver resolver = host -> {
            lookups.add(host + " on " + Thread.currentThread().getName());
            return switch (host) {
                case "slow" -> slow.join();
                case "quick" -> InetAddress.getAllByName("127.0.0.1");
                default -> throw new UnknownHostException(host);
            };
        };
        try (FakeBroker broker = new FakeBroker();
                Driver driver = new Driver(new NetworkLoop(DEFAULTS, "test", ProducerListener.NONE, resolver))) {
            int port = broker.endpoint().port();
            Driver.Client waiting = driver.connect(new Endpoint(1, "slow", port, null));
            for (int i = 0; i < 2; i++) {
                Driver.Client client = driver.connect(new Endpoint(2, "quick", port, null));
                broker.accept().greet().hangUp();
                client.ready();
            }

            assertThat(driver.connect(new Endpoint(3, "missing", port, null)).closed())
                    .hasMessageContainingAll("unknown host missing", "advertised.listeners");
            assertThat(driver.call(waiting.link::stage)).isEqualTo("the name lookup");
            assertThat(lookups)
                    .filteredOn("quick on waybill-connect-test"::equals)
                    .hasSize(2);
        } finally {
            slow.cancel(false);
        }
    }

    @Test
    void activityHearsOfConnectionsAndFrames() throws Exception {
        AtomicInteger open = new AtomicInteger();
        AtomicInteger inFlight = new AtomicInteger();
        AtomicInteger bytesOut = new AtomicInteger();
        ProducerListener listener = new ProducerListener() {
            @Override
            public void connectionOpened(int nodeId) {
                open.incrementAndGet();
            }

            @Override
            public void connectionClosed(int nodeId) {
                open.decrementAndGet();
            }

            @Override
            public void requestWritten(int nodeId, int bytes) {
                bytesOut.set(bytes);
            }

            @Override
            public void requestsInFlightChanged(int change) {
                inFlight.addAndGet(change);
            }
        };
        try (FakeBroker broker = new FakeBroker();
                Driver driver = new Driver(new NetworkLoop(DEFAULTS, "test", listener))) {
            Driver.Client client = driver.connect(broker.endpoint());
            try (Peer peer = broker.accept().greet()) {
                client.ready();
                client.send(METADATA, METADATA, METADATA);
                int frameBytes = Integer.BYTES
                        + peer.answer(FakeBroker.metadata("c")).body().limit();
                client.next(Metadata.Reply.class);

                assertThat(List.of(open.get(), inFlight.get(), bytesOut.get())).containsExactly(1, 2, frameBytes);
            }
            client.closed();
            assertThat(List.of(open.get(), inFlight.get())).containsExactly(0, 0);
        }
    }

    @Test
    void nothingOutlivesAThousandLoops() throws Exception {
        try (FakeBroker broker = new FakeBroker()) {
            useAndClose(broker);
            long descriptors = openDescriptors();
            long directBytes = directBytes();

            for (int i = 0; i < 1000; i++) {
                useAndClose(broker);
                new NetworkLoop(DEFAULTS, "leak", ProducerListener.NONE).discard();
            }

            assertThat(openDescriptors()).isLessThan(descriptors + 20);
            assertThat(directBytes()).isLessThanOrEqualTo(directBytes);
            await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().endsWith("-leak")));
        }
    }

    private static void useAndClose(FakeBroker broker) throws Exception {
        Peer peer;
        try (Driver driver = new Driver(new NetworkLoop(DEFAULTS, "leak", ProducerListener.NONE))) {
            Driver.Client client = driver.connect(broker.endpoint());
            peer = broker.accept().greet();
            client.ready();
            client.send(Driver.produce(ByteBuffer.allocate(20_000)));
            peer.read();
        }
        peer.hangUp();
    }

    private static long openDescriptors() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : 0;
    }

    private static long directBytes() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getTotalCapacity)
                .sum();
    }
}
