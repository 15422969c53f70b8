package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.memory.RoomListeners;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.TopicNames;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.Signal;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.jspecify.annotations.Nullable;

/** What senders see of a spool: its topics, and whether it has room. Thread-safe. */
public final class SpoolEntrance {
    /** Where batches are announced. The spool's thread reads it, and is the engine that it wakes. */
    public final Mailbox mailbox;

    private final Settings settings;
    private final Clock clock;
    private final CallbackExecutor callbacks;
    private final SendState sendState;
    private final ProducerMetadata metadata;
    private final ProducerListener listener;
    private final @Nullable CustomPartitioner partitioner;
    private final Random random;
    private final Map<String, SpoolTopic> topics = new ConcurrentHashMap<>();
    private final Signal room = new Signal();
    private final RoomListeners roomListeners;
    private volatile @Nullable String shortage;
    private volatile String clusterId = "";

    /**
     * What an entrance needs beyond the producer's other parts.
     *
     * @param wakeUp makes the spool's thread take a turn soon; called from any thread
     * @param partitioner the application's, or null
     */
    public record Setup(Runnable wakeUp, @Nullable Partitioner partitioner, Random random) {}

    SpoolEntrance(
            Setup setup,
            Settings settings,
            IncompleteBatches incomplete,
            SendState sendState,
            ProducerMetadata metadata,
            ProducerListener listener) {
        Partitioner custom = setup.partitioner();
        this.mailbox = new Mailbox(setup.wakeUp());
        this.settings = settings;
        this.clock = incomplete.clock();
        this.callbacks = incomplete.callbacks();
        this.sendState = sendState;
        this.metadata = metadata;
        this.listener = listener;
        this.partitioner = custom == null ? null : new CustomPartitioner(custom, metadata);
        this.random = setup.random();
        this.roomListeners = new RoomListeners(callbacks);
    }

    /** The topic of this name, or InvalidTopicException if Kafka could never have one. */
    public SpoolTopic topic(String name) {
        SpoolTopic topic = topics.get(name);
        return topic != null ? topic : addTopic(name);
    }

    /** The listener runs the application's metric reporters, so it is told outside the map's lock. */
    private SpoolTopic addTopic(String name) {
        SpoolTopic made = newTopic(name);
        SpoolTopic earlier = topics.putIfAbsent(name, made);
        if (earlier != null) {
            return earlier;
        }
        listener.topicSpooled(name);
        return made;
    }

    private SpoolTopic newTopic(String name) {
        if (!TopicNames.isLegal(name)) {
            throw Failure.unsent(true)
                    .attachTo(new InvalidTopicException(
                            "Topic " + name + " cannot exist: " + TopicNames.RULE, Set.of(name)));
        }
        SpoolTopic topic = new SpoolTopic(name, settings, metadata, partitioner, mailbox, random);
        Routing known = metadata.routing(name, Routing.ANY_PARTITION);
        if (known != null && belongsTo(known.layout().clusterId())) {
            topic.setLayout(known.layout());
        }
        return topic;
    }

    /** The cluster that the spool sends to, or empty until it has reached one. */
    public String clusterId() {
        return clusterId;
    }

    public void setClusterId(String id) {
        clusterId = id;
    }

    /** Whether records may go to the cluster of this id. */
    public boolean belongsTo(@Nullable String id) {
        String own = clusterId;
        return own.isEmpty() || own.equals(id);
    }

    /** What new records wait for, to follow those words, or null if the spool has room. */
    public @Nullable String shortage() {
        return shortage;
    }

    public void setShortage(@Nullable String waitingFor) {
        boolean ended = waitingFor == null && shortage != null;
        shortage = waitingFor;
        if (ended) {
            releaseWaiters();
        }
    }

    /** What records fail with that have waited in vain for room. It is still without its outcome. */
    public BufferExhaustedException noRoom(String waitingFor, long waitedNs) {
        listener.bufferExhausted();
        return new BufferExhaustedException("The spool took no record within " + Nanos.toMs(waitedNs)
                + " ms (max.block.ms). It was waiting for " + waitingFor);
    }

    /** The outcome of those records. */
    public Failure noRoomFailure() {
        return Failure.noRoom(() -> roomListeners.add(this::isWaitOver));
    }

    /** The routing for a record, once the spool has room. */
    Routing routing(AppendMode mode, String name, long entryNs) {
        if (shortage != null) {
            awaitRoom(
                    mode.blocks && !callbacks.isCurrent() ? settings.delivery().sendWaitNs() : 0, entryNs);
        }
        return topic(name).routing();
    }

    private void awaitRoom(long waitNs, long entryNs) {
        long fromNs = clock.nanos();
        try {
            boolean unused = room.await(this::isWaitOver, clock, entryNs + waitNs);
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        } finally {
            listener.waited(ProducerListener.Wait.BUFFER, clock.nanos() - fromNs);
        }
        sendState.checkAgain();
        String waitingFor = shortage;
        if (waitingFor != null && clock.nanos() >= entryNs + waitNs) {
            throw noRoomFailure().attachTo(noRoom(waitingFor, waitNs));
        }
    }

    private boolean isWaitOver() {
        return shortage == null || sendState.isShut();
    }

    void releaseWaiters() {
        room.raise();
        roomListeners.check();
    }
}
