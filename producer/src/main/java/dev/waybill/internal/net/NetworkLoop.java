package dev.waybill.internal.net;

import dev.waybill.internal.link.Link;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.link.StateMachine;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.net.channel.IoBuffer;
import dev.waybill.internal.support.Clock;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A producer's network thread. It owns the clock and the sockets, and drives a {@link StateMachine} until that stops.
 *
 * <p>Each pass delivers what the sockets brought, lets the machine work, writes what it queued, and sleeps until the
 * machine's deadline, a socket or {@link #wakeUp} ends the sleep. A pass reads and writes only the connections that
 * have something to do.
 */
public final class NetworkLoop implements Network {
    private static final Logger LOG = LoggerFactory.getLogger(NetworkLoop.class);
    private static final Clock CLOCK = Clock.system();

    private final String clientId;
    private final Security security;
    private final Selector selector;
    private final LoopContext loopContext;
    private final ProtocolCheck protocolCheck;
    private final SelectorWait selectorWait;
    private final AtomicBoolean claimed = new AtomicBoolean();
    private final Queue<SelectionKey> selected = new ArrayDeque<>();
    private volatile @Nullable Thread thread;

    /** Closes the security plug-ins after the last socket. They are user code, which {@link #thread} never runs. */
    private volatile @Nullable Thread closer;

    /** Loads key stores and logs in, on the calling thread. If that fails, nothing is left to release. */
    public NetworkLoop(ProducerConfig config, String clientId, ProducerListener listener) {
        this(config, clientId, listener, InetAddress::getAllByName);
    }

    NetworkLoop(ProducerConfig config, String clientId, ProducerListener listener, Connector.Resolver resolver) {
        this.clientId = clientId;
        Connector connector = new Connector(config, resolver);
        IoBuffer buffer = IoBuffer.acquire();
        Security loaded = null;
        try {
            loaded = Security.load(config, clientId);
            selector = openSelector();
        } catch (RuntimeException | Error e) {
            buffer.release();
            if (loaded != null) {
                loaded.close();
            }
            throw e;
        }
        security = loaded;
        selectorWait = new SelectorWait(selector, selected::add, this::areSocketsQuiet);
        BlockingTasks blockingTasks = new BlockingTasks("waybill-connect-" + clientId, this::wakeUp);
        loopContext = new LoopContext(selector, buffer, connector, blockingTasks, new ArrayDeque<>(), listener);
        protocolCheck = new ProtocolCheck(loopContext, security);
    }

    /** Starts the thread, which releases everything when the machine stops. */
    public void start(StateMachine machine) {
        if (claimed.getAndSet(true)) {
            throw new IllegalStateException("The network loop was already started or discarded");
        }
        Thread started = new Thread(() -> run(machine), "waybill-network-" + clientId);
        started.setDaemon(true);
        thread = started;
        try {
            started.start();
        } catch (OutOfMemoryError e) {
            release(security::close);
            throw e;
        }
    }

    /** Releases a loop that was never started. Does nothing to one that was. */
    public void discard() {
        if (!claimed.getAndSet(true)) {
            release(security::close);
        }
    }

    /**
     * Guarantees a later {@link StateMachine#work} that sees all the caller did before. Safe from any thread, always.
     */
    public void wakeUp() {
        selectorWait.wakeUp();
    }

    /** Waits until everything is released and the threads have ended. Returns false if the time ran out first. */
    public boolean awaitEnd(long timeoutNs) throws InterruptedException {
        long fromNs = CLOCK.nanos();
        return hasEnded(thread, timeoutNs) && hasEnded(closer, timeoutNs - (CLOCK.nanos() - fromNs));
    }

    private static boolean hasEnded(@Nullable Thread started, long timeoutNs) throws InterruptedException {
        if (started == null) {
            return true;
        }
        TimeUnit.NANOSECONDS.timedJoin(started, timeoutNs);
        return !started.isAlive();
    }

    @Override
    public Link connect(Endpoint endpoint, @Nullable String clusterId, Link.Listener listener) {
        BrokerLink link = new BrokerLink(loopContext, security, protocolCheck, clientId, endpoint, clusterId, listener);
        link.open();
        return link;
    }

    private void run(StateMachine machine) {
        try {
            loop(machine);
        } catch (Throwable cause) {
            // The verdicts come first: logging needs memory, and the lack of it may be the cause.
            machine.crash(cause);
            LOG.error("The network thread of producer {} has died", clientId, cause);
        } finally {
            release(this::startCloser);
        }
    }

    private void startCloser() {
        if (security.isOn()) {
            closer = loopContext.blockingTasks().startThread(security::close);
        }
    }

    private void loop(StateMachine machine) throws IOException {
        long waitedNs = 0;
        long wokeNs = CLOCK.nanos();
        while (true) {
            long delayNs = pass(machine, wokeNs);
            if (machine.isStopped()) {
                return;
            }
            long doneNs = CLOCK.nanos();
            loopContext.listener().selected(waitedNs, doneNs - wokeNs);
            selectorWait.sleep(delayNs);
            wokeNs = CLOCK.nanos();
            waitedNs = wokeNs - doneNs;
        }
    }

    /** Returns how long the loop may sleep. */
    private long pass(StateMachine machine, long wokeNs) {
        machine.setTime(wokeNs);
        deliverEvents();
        // A third round waits for the next pass, or steady writing would keep replies from being read.
        for (int round = 0; round < 2; round++) {
            long workedAtNs = CLOCK.nanos();
            machine.setTime(workedAtNs);
            long delayNs = machine.work();
            if (machine.isStopped() || !flush()) {
                return remaining(delayNs, CLOCK.nanos() - workedAtNs);
            }
        }
        return 0;
    }

    private void deliverEvents() {
        for (SelectionKey key = selected.poll(); key != null; key = selected.poll()) {
            socketOf(key).onSelected();
        }
        loopContext.blockingTasks().deliverResults();
    }

    /** Returns true if the machine may have heard something that it has yet to act on. */
    private boolean flush() {
        boolean raisedEvents = false;
        Queue<FramedSocket> unflushed = loopContext.unflushed();
        for (FramedSocket socket = unflushed.poll(); socket != null; socket = unflushed.poll()) {
            raisedEvents |= socket.flush();
        }
        return raisedEvents;
    }

    private static long remaining(long delayNs, long elapsedNs) {
        return delayNs == StateMachine.NO_DEADLINE ? delayNs : Math.max(delayNs, elapsedNs) - elapsedNs;
    }

    private boolean areSocketsQuiet() {
        for (SelectionKey key : selector.keys()) {
            if (!socketOf(key).isQuiet()) {
                return false;
            }
        }
        return true;
    }

    private void release(Runnable closeSecurity) {
        try (selector) {
            for (SelectionKey key : List.copyOf(selector.keys())) {
                socketOf(key).close();
            }
        } catch (IOException e) {
            LOG.warn("Could not close the selector of producer {}", clientId, e);
        } finally {
            loopContext.buffer().release();
            loopContext.blockingTasks().close();
            closeSecurity.run();
        }
    }

    private static FramedSocket socketOf(SelectionKey key) {
        return (FramedSocket) Objects.requireNonNull(key.attachment());
    }

    private static Selector openSelector() {
        try {
            return Selector.open();
        } catch (IOException e) {
            throw new KafkaException("Could not open a selector", e);
        }
    }
}
