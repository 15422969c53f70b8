package dev.waybill.internal.engine;

import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.caller.RecordSender;
import dev.waybill.internal.completion.ImmediateCallbacks;
import dev.waybill.internal.link.Link;
import dev.waybill.internal.metrics.ProducerMetrics;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.plugin.Plugins;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.InitProducerId;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.internal.wire.Produce;
import dev.waybill.internal.wire.Request;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A real producer on one thread and a virtual clock, whose cluster describes its topics and never answers a write. While
 * the test waits in a call, the engine runs.
 */
public final class MetadataOnlyProducer {
    private static final Endpoint BROKER = new Endpoint(1, "broker.invalid", 9092, null);

    /** The cluster's topics, with their partition counts. */
    public final Map<String, Integer> topics = new HashMap<>();

    /** Topics that the cluster refuses to describe. */
    public final Set<String> forbiddenTopics = new HashSet<>();

    public final SharedState shared;
    public final Engine engine;
    public final RecordSender<String, String> sender;

    /** Runs inside the value serializer, to hit the moment between a send's checks and its append. */
    public Runnable whileSerializing = () -> {};

    public int produceRequests;

    private final Queue<Runnable> events = new ArrayDeque<>();
    private boolean woken;
    private long nowNs;

    public MetadataOnlyProducer(Map<String, Object> settings) {
        Map<String, Object> given = new HashMap<>(settings);
        given.put("bootstrap.servers", BROKER.address());
        given.put("metric.reporters", "");
        given.put("enable.metrics.push", false);
        given.put("retry.backoff.ms", 10);
        given.put("retry.backoff.max.ms", 50);
        Serializer<String> keys = new StringSerializer();
        Serializer<String> values = (topic, value) -> {
            whileSerializing.run();
            return keys.serialize(topic, value);
        };
        ProducerConfig config = Configs.parse(given, keys, values);
        ProducerCore core = ProducerCore.assemble(
                SettingsReader.read(config),
                List.of(BROKER),
                new ProducerCore.Environment(
                        new EngineClock(),
                        this::connect,
                        () -> woken = true,
                        new ImmediateCallbacks(),
                        events::add,
                        new Random(1)),
                ProducerListener.NONE,
                clusterId -> {});
        shared = core.shared();
        engine = core.engine();
        sender = new RecordSender<>(
                shared, new Plugins<>(config, "test", keys, values, new ProducerMetrics(config, "test")));
    }

    public long nowMs() {
        return Nanos.toMs(nowNs);
    }

    public void runFor(long ms) {
        runUntil(() -> false, Nanos.ofMs(ms));
    }

    /** Gives the engine one turn at this time, and returns the delay that it asks for. */
    public long turnAt(long timeNs) {
        nowNs = Math.max(nowNs, timeNs);
        woken = false;
        engine.setTime(nowNs);
        return engine.work();
    }

    /** Whether anyone has woken the engine since its last turn began. */
    public boolean isWoken() {
        return woken;
    }

    public void runUntil(BooleanSupplier condition, long timeoutNs) {
        long endNs = nowNs + timeoutNs;
        while (!condition.getAsBoolean()) {
            long delayNs = turnAt(nowNs);
            if (!events.isEmpty()) {
                events.remove().run();
            } else if (!woken && !condition.getAsBoolean()) {
                if (delayNs > endNs - nowNs) {
                    nowNs = endNs;
                    return;
                }
                nowNs += delayNs;
            }
        }
    }

    private Link connect(Endpoint endpoint, String clusterId, Link.Listener listener) {
        Map<Api, ApiVersions.Range> ranges = new EnumMap<>(Api.class);
        Stream.of(Api.values())
                .forEach(api -> ranges.put(api, new ApiVersions.Range(api.minVersion(), api.maxVersion())));
        ranges.remove(Api.DESCRIBE_CONFIGS);
        events.add(() -> listener.onReady(new ApiVersions.Reply(ErrorCode.NONE, ranges, 1, 2, 0)));
        return new Link() {
            @Override
            public void send(Request<?> request, short version) {
                if (request instanceof Metadata.Call call) {
                    events.add(() -> {
                        listener.onWritten();
                        listener.onReply(describe(call.topics()));
                    });
                } else if (request instanceof Produce.Call) {
                    produceRequests++;
                } else if (request instanceof InitProducerId.Call) {
                    events.add(() -> {
                        listener.onWritten();
                        listener.onReply(new InitProducerId.Reply(ErrorCode.NONE, 7, (short) 0, 0));
                    });
                }
            }

            @Override
            public void close() {}

            @Override
            public void finish() {}

            @Override
            public String stage() {
                return "nothing";
            }
        };
    }

    private Metadata.Reply describe(List<String> names) {
        return new Metadata.Reply(
                List.of(BROKER),
                "cluster",
                ErrorCode.NONE,
                names.stream().map(this::describe).toList(),
                0);
    }

    private Metadata.Topic describe(String name) {
        if (forbiddenTopics.contains(name)) {
            return new Metadata.Topic(name, Uuid.ZERO_UUID, ErrorCode.TOPIC_AUTHORIZATION_FAILED, List.of());
        }
        List<Metadata.Partition> partitions = IntStream.range(0, topics.getOrDefault(name, 0))
                .mapToObj(
                        index -> new Metadata.Partition(index, ErrorCode.NONE, 1, 0, List.of(1), List.of(1), List.of()))
                .toList();
        ErrorCode error = partitions.isEmpty() ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION : ErrorCode.NONE;
        return new Metadata.Topic(name, Uuid.ZERO_UUID, error, partitions);
    }

    private final class EngineClock implements Clock {
        @Override
        public long nanos() {
            return nowNs;
        }

        @Override
        public long epochMsSince(long earlierNs) {
            return 0;
        }

        @Override
        public void await(CountDownLatch latch, long timeoutNs) {
            runUntil(() -> latch.getCount() == 0, timeoutNs);
        }
    }
}
