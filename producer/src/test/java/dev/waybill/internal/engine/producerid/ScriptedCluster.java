package dev.waybill.internal.engine.producerid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.completion.CallbackThread;
import dev.waybill.internal.engine.Engine;
import dev.waybill.internal.engine.ProducerCore;
import dev.waybill.internal.link.Link;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Request;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * An engine whose every request the test answers by hand, for orders of events that no real broker can be made to keep.
 */
final class ScriptedCluster implements Network {
    static final Endpoint BROKER = new Endpoint(1, "broker.invalid", 9092, null);

    /** A request that has left, and the way to answer it. */
    record Asked(Request<?> request, Link.Listener listener) {
        void answer(Object reply) {
            listener.onReply(reply);
        }
    }

    private final Queue<Runnable> events = new ArrayDeque<>();
    private final List<Asked> asked = new ArrayList<>();
    private final Engine engine;
    private long nowNs;
    private KafkaException refusal;

    ScriptedCluster() {
        Map<String, Object> given = Map.of("bootstrap.servers", BROKER.address(), "transactional.id", "scripted");
        CallbackThread callbacks = new CallbackThread("unused", crash -> {});
        engine = ProducerCore.assemble(
                        SettingsReader.read(Configs.parse(given, new StringSerializer(), new StringSerializer())),
                        List.of(BROKER),
                        new ProducerCore.Environment(
                                Clock.system(), this, () -> {}, callbacks, Runnable::run, new Random(1)),
                        ProducerListener.NONE,
                        clusterId -> {})
                .engine();
    }

    TransactionState transactions() {
        return engine.transactions();
    }

    /** Makes every new connection fail with this. */
    void refuseConnections(KafkaException cause) {
        refusal = cause;
    }

    /** Lets a back-off pass, and returns the one request of this kind that the engine has then sent. */
    Asked next(Api api) {
        nowNs += 1000 * Nanos.PER_MS;
        settle();
        List<Asked> found =
                asked.stream().filter(one -> one.request().api() == api).toList();
        assertThat(found).as("%s among %s", api, asked).hasSize(1);
        asked.removeAll(found);
        return found.get(0);
    }

    /** Runs the engine until it waits for an answer or for time. */
    void settle() {
        engine.setTime(nowNs);
        engine.work();
        while (!events.isEmpty()) {
            events.remove().run();
            engine.work();
        }
    }

    @Override
    public Link connect(Endpoint endpoint, String clusterId, Link.Listener listener) {
        events.add(refusal == null ? () -> listener.onReady(everyVersion()) : () -> listener.onClosed(refusal));
        return new Link() {
            @Override
            public void send(Request<?> request, short version) {
                events.add(listener::onWritten);
                asked.add(new Asked(request, listener));
            }

            @Override
            public void close() {}

            @Override
            public void finish() {}

            @Override
            public String stage() {
                return "the script";
            }
        };
    }

    private static ApiVersions.Reply everyVersion() {
        Map<Api, ApiVersions.Range> ranges = new EnumMap<>(Api.class);
        for (Api api : Api.values()) {
            ranges.put(api, new ApiVersions.Range(api.minVersion(), api.maxVersion()));
        }
        return new ApiVersions.Reply(ErrorCode.NONE, ranges, 1, 2, 0);
    }
}
