package dev.waybill.simulation.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.cluster.ScriptedBroker;
import dev.waybill.simulation.world.Payload;
import dev.waybill.simulation.world.World;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A spool and one broker in virtual time, with no fault but those that a test brings about. */
abstract class WithScriptedBroker {
    final World world = new World(1, Set.of(), null);
    final ScriptedBroker broker;
    final Cluster cluster;
    final SimulatedDisk disk;
    private final long maxBytes;
    private int records;

    WithScriptedBroker(ScriptedBroker broker, long maxBytes) {
        world.stopFaults();
        this.broker = broker;
        this.cluster = new Cluster(world, broker);
        this.disk = new SimulatedDisk(world, new Hazards(world, Set.of()), maxBytes);
        this.maxBytes = maxBytes;
    }

    SpoolProcess connected() {
        SpoolProcess process = start(cluster);
        var unused = send(process, 100);
        assertThat(process.drain(Nanos.LONGEST).written()).isOne();
        return process;
    }

    SpoolProcess start(Cluster reachable) {
        Map<String, Object> given = Map.of(
                "bootstrap.servers",
                "bootstrap.invalid:9092",
                "waybill.spool.dir",
                "simulated",
                "waybill.spool.max.bytes",
                maxBytes);
        Settings settings =
                SettingsReader.read(Configs.parse(given, new ByteArraySerializer(), new ByteArraySerializer()));
        return new SpoolProcess(world, reachable, settings, disk.new Mount(), () -> 1_700_000_000_000L, null);
    }

    /** Sends 1,000 bytes each 10 microseconds. */
    void stream(SpoolProcess process, int count) {
        for (int i = 0; i < count; i++) {
            world.after(i * 10_000L, () -> {
                var unused = send(process, 1_000);
            });
        }
        world.pause(count * 10_000L);
    }

    Future<RecordMetadata> send(SpoolProcess process, int bytes) {
        return process.sender.send(
                new ProducerRecord<>(ScriptedBroker.TOPIC, Payload.of(records++, bytes, false)), null);
    }
}
