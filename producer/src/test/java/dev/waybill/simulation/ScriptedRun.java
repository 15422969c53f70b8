package dev.waybill.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.cluster.Entry;
import dev.waybill.simulation.cluster.Log;
import dev.waybill.simulation.cluster.ScriptedBroker;
import dev.waybill.simulation.world.Payload;
import dev.waybill.simulation.world.World;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A producer with real settings and a {@link ScriptedBroker}, in virtual time and with no random fault. */
final class ScriptedRun {
    final World world = new World(1, Set.of(), null);
    final Cluster cluster;
    final SimulatedProducer producer;
    final List<Throwable> failures = new ArrayList<>();

    /** The time from {@code send} to the callback, for each record that was written. */
    final List<Long> latenciesNs = new ArrayList<>();

    /** The timestamp of the next records, or null for the present. */
    Long timestampMs;

    /** Whether the next records go through {@code send}, which waits if the buffer is full, or {@code sendAsync}. */
    boolean waitsForRoom = true;

    private final int partitions;
    private int sent;

    /** Settings are written {@code "key=value"}. */
    ScriptedRun(ScriptedBroker broker, String... settings) {
        world.stopFaults();
        Map<String, Object> given = new HashMap<>(Map.of("bootstrap.servers", "bootstrap.invalid:9092"));
        for (String setting : settings) {
            given.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        ByteArraySerializer bytes = new ByteArraySerializer();
        partitions = broker.partitions;
        cluster = new Cluster(world, broker);
        producer = new SimulatedProducer(world, cluster, SettingsReader.read(Configs.parse(given, bytes, bytes)));
    }

    /** Sends a record to the next partition in turn. */
    void send(int valueBytes) {
        long sentNs = world.nowNs();
        int id = sent++;
        byte[] value = Payload.of(id, valueBytes, false);
        var record =
                new ProducerRecord<byte[], byte[]>(ScriptedBroker.TOPIC, id % partitions, timestampMs, null, value);
        if (waitsForRoom) {
            producer.sender.send(record, (written, error) -> note(sentNs, error));
        } else {
            var unused = producer.sender.sendAsync(record).whenComplete((written, error) -> note(sentNs, error));
        }
    }

    private void note(long sentNs, Throwable error) {
        if (error == null) {
            latenciesNs.add(world.nowNs() - sentNs);
        } else {
            failures.add(error);
        }
    }

    /** Sends at a steady rate for this long, or more slowly if the buffer fills. */
    void sendFor(long durationMs, int recordsPerSecond, int valueBytes) {
        long endNs = world.nowNs() + durationMs * World.MS;
        while (world.nowNs() < endNs) {
            send(valueBytes);
            world.pause(1000 * World.MS / recordsPerSecond);
        }
    }

    void awaitVerdicts() {
        world.runUntil(() -> latenciesNs.size() + failures.size() == sent, Nanos.LONGEST);
    }

    /** Waits for every verdict, and checks that each record is in the log once, in order. */
    void assertAllWritten() {
        awaitVerdicts();
        assertThat(failures).isEmpty();
        int stored = 0;
        for (Log log : cluster.logs()) {
            List<Integer> ids = log.entries().stream().map(Entry::id).toList();
            assertThat(ids).isSorted().doesNotHaveDuplicates();
            stored += ids.size();
        }
        assertThat(stored).isEqualTo(sent);
    }
}
