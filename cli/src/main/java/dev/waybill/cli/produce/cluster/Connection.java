package dev.waybill.cli.produce.cluster;

import dev.waybill.WaybillProducer;
import dev.waybill.cli.client.ProducerSettings;
import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.UsageException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/**
 * A load's clients, and what the {@link LoadMonitor} needs to know of them: when a record was last acknowledged, and what
 * the load is waiting for. Safe for several threads.
 */
public final class Connection implements AutoCloseable {
    /** By the time of a close every record has its verdict; this only bounds closing the connections. */
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

    private final Map<String, String> settings;
    private final AtomicLong acknowledged = new AtomicLong();
    private volatile WaybillProducer<byte[], byte[]> producer;
    private volatile long lastProgressNs = System.nanoTime();
    private volatile @Nullable Wait wait;
    private @Nullable Admin admin;
    private @Nullable StallReporter stalls;
    private boolean ended;

    /** Something that the loading thread is blocked on, in words that follow "waiting for". */
    record Wait(String what, long sinceNs) {}

    /** Builds the producer, or throws {@link UsageException}. It does not wait for the cluster. */
    public Connection(Map<String, String> settings) {
        this.settings = new HashMap<>(settings);
        this.producer = ProducerSettings.newProducer(settings);
    }

    /** The producer. */
    public WaybillProducer<byte[], byte[]> producer() {
        return producer;
    }

    /** Whether the producer has interceptors. */
    public synchronized boolean intercepts() {
        return ProducerSettings.hasInterceptors(settings);
    }

    /** Whether a verdict of success means that the record is in a spool, and not yet in Kafka. */
    public synchronized boolean spools() {
        return ProducerSettings.spool(settings) != null;
    }

    /** The one reporter of this connection, so that no stall is named twice. One thread uses it at a time. */
    synchronized StallReporter stalls(Output err) {
        if (stalls == null) {
            stalls = new StallReporter(this, err);
        }
        return stalls;
    }

    synchronized String servers() {
        return String.valueOf(settings.get(ClusterOptions.SERVERS));
    }

    /** Waits until the topic is known. Unlike a wait for a coordinator, this one's stall is named with its cause. */
    public void awaitTopic(String topic) {
        await("topic " + topic, () -> producer.partitionsFor(topic));
    }

    /** Replaces the producer by one that differs in one setting. */
    public synchronized void reopenWith(String key, String value) {
        refuseIfEnded();
        producer.close(Duration.ZERO);
        settings.put(key, value);
        producer = ProducerSettings.newProducer(settings);
    }

    /** An admin client with the same security settings. It is made on first use, as it is slow to load. */
    public synchronized Admin admin() {
        refuseIfEnded();
        if (admin == null) {
            Map<String, Object> own = ProducerSettings.forAdmin(settings);
            own.remove("metric.reporters");
            admin = Admin.create(own);
        }
        return admin;
    }

    private void refuseIfEnded() {
        if (ended) {
            throw new IllegalStateException("the connection has been closed");
        }
    }

    /** Notes that a broker acknowledged records. */
    public void acknowledged(int count) {
        acknowledged.addAndGet(count);
        lastProgressNs = System.nanoTime();
    }

    long acknowledged() {
        return acknowledged.get();
    }

    /** When records were last acknowledged, or else when the load began. */
    public long lastProgressNs() {
        return lastProgressNs;
    }

    /** Makes a blocking call under a name, which the user is told if it takes long. */
    public <T> T awaiting(String what, Supplier<T> call) {
        wait = new Wait(what, System.nanoTime());
        try {
            return call.get();
        } finally {
            wait = null;
        }
    }

    /** The same, for a call without a result. */
    public void await(String what, Runnable call) {
        awaiting(what, () -> {
            call.run();
            return what;
        });
    }

    @Nullable
    Wait currentWait() {
        return wait;
    }

    /** Fails whatever is still waiting, which wakes the loading thread. */
    void abandon() {
        end(Duration.ZERO);
    }

    @Override
    public void close() {
        end(CLOSE_TIMEOUT);
    }

    private void end(Duration limit) {
        Admin toClose;
        synchronized (this) {
            ended = true;
            toClose = admin;
        }
        producer.close(limit);
        if (toClose != null) {
            toClose.close(Duration.ZERO);
        }
    }
}
