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
import org.junit.jupiter.api.Test;

/** What a spool asks of its disk when nothing goes wrong. Time is virtual, so the counts are exact. */
class DiskCostTest {
    private static final long MAX_BYTES = 64 << 20;

    private final World world = new World(1, Set.of(), null);
    private final Cluster cluster;
    private final SimulatedDisk disk;
    private int records;

    DiskCostTest() {
        world.stopFaults();
        cluster = new Cluster(world, new ScriptedBroker());
        disk = new SimulatedDisk(world, new Hazards(world, Set.of()), MAX_BYTES);
    }

    @Test
    void aSenderThatWaitsPaysForOneSyncAndNothingIsReadBack() throws Exception {
        SpoolProcess process = connected();
        int before = process.disk.syncs;

        for (int i = 0; i < 500; i++) {
            send(process, 100).get();
        }

        assertThat(process.disk.syncs - before).isEqualTo(500);
        assertThat(process.drain(Nanos.LONGEST).written()).isEqualTo(500);
        assertThat(process.disk.bytesRead).isZero();
    }

    @Test
    void aStreamOfRecordsSharesItsSyncsAndIsWrittenOnce() {
        SpoolProcess process = connected();
        long before = process.disk.bytesWritten;

        stream(process, 5_000);

        assertThat(process.drain(Nanos.LONGEST).written()).isEqualTo(5_000);
        assertThat(process.disk.syncs).isLessThan(5_000 / 20);
        assertThat(process.disk.bytesWritten - before).isBetween(5_000_000L, 5_500_000L);
        assertThat(process.disk.bytesRead).isZero();
    }

    @Test
    void aStartAfterACrashReadsLittleMoreThanTheLastSegment() {
        SpoolProcess crashed = start(null);
        stream(crashed, 20_000);
        crashed.kill();

        SpoolProcess next = start(null);

        assertThat(next.status().records()).isGreaterThan(19_000);
        assertThat(next.disk.bytesRead).isLessThan(2_000_000);
    }

    private SpoolProcess connected() {
        SpoolProcess process = start(cluster);
        var unused = send(process, 100);
        assertThat(process.drain(Nanos.LONGEST).written()).isOne();
        return process;
    }

    private SpoolProcess start(Cluster reachable) {
        Map<String, Object> given = Map.of(
                "bootstrap.servers",
                "bootstrap.invalid:9092",
                "waybill.spool.dir",
                "simulated",
                "waybill.spool.max.bytes",
                MAX_BYTES);
        Settings settings =
                SettingsReader.read(Configs.parse(given, new ByteArraySerializer(), new ByteArraySerializer()));
        return new SpoolProcess(world, reachable, settings, disk.new Mount(), () -> 1_700_000_000_000L, null);
    }

    /** Sends 1,000 bytes each 10 microseconds. */
    private void stream(SpoolProcess process, int count) {
        for (int i = 0; i < count; i++) {
            world.after(i * 10_000L, () -> {
                var unused = send(process, 1_000);
            });
        }
        world.pause(count * 10_000L);
    }

    private Future<RecordMetadata> send(SpoolProcess process, int bytes) {
        return process.sender.send(
                new ProducerRecord<>(ScriptedBroker.TOPIC, Payload.of(records++, bytes, false)), null);
    }
}
