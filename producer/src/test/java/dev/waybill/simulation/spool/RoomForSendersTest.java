package dev.waybill.simulation.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.delivery.FlushReport;
import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.cluster.ScriptedBroker;
import dev.waybill.simulation.world.Payload;
import dev.waybill.simulation.world.World;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Senders are kept out only while the spool cannot take their records. */
class RoomForSendersTest extends WithScriptedBroker {
    RoomForSendersTest() {
        super(smallBatches(), 4 << 20);
    }

    private static ScriptedBroker smallBatches() {
        ScriptedBroker broker = new ScriptedBroker();
        broker.maxMessageBytes = 5_000;
        return broker;
    }

    @Test
    void aFullSpoolTakesRecordsAgainLongBeforeItHasDrained() {
        SpoolProcess process = connected();
        broker.losesReplies = true;
        while (!process.status().full()) {
            var unused = send(process, 1_000);
            world.pause(World.MS / 10);
        }
        world.pause(70_000 * World.MS);
        assertThat(process.health().bufferedRecords())
                .as("the last ones have been refused")
                .isZero();
        long backlog = process.status().records();

        // Several replies arrive during each sync, so there are always new numbers to sync.
        process.disk.slowSyncNs = 20 * World.MS;
        broker.holdNs = 5 * World.MS;
        broker.losesReplies = false;
        world.runUntil(() -> !process.status().full(), Nanos.LONGEST);

        assertThat(process.status().records()).isGreaterThan(backlog * 3 / 4);
    }

    @Test
    void anUnreadableRecordHoldsBackOnlyItsOwnPartition() {
        SpoolProcess first = connected();
        var unused = first.sender.send(new ProducerRecord<>(ScriptedBroker.TOPIC, 99, null, new byte[100]), null);
        stream(first, 200);
        world.runUntil(() -> first.status().records() == 1, Nanos.LONGEST);
        first.close(0);
        String withStuckRecord = disk.files().keySet().iterator().next();

        SpoolProcess process = start(cluster);
        process.disk.unreadable = true;
        for (int i = 0; i < 300; i++) {
            var accepted = process.sender.sendAsync(
                    new ProducerRecord<>(ScriptedBroker.TOPIC, Payload.of(1_000 + i, 100, false)));
            world.pause(50 * World.MS);
            assertThat(accepted).as("record %d", i).isCompleted();
        }
        assertThat(process.drain(1_000 * World.MS)).isEqualTo(new FlushReport(300, 0, 0, 1));
        assertThat(disk.files()).containsKey(withStuckRecord);

        process.disk.unreadable = false;
        world.pause(60_000 * World.MS);
        assertThat(disk.files()).as("its record has been copied").doesNotContainKey(withStuckRecord);
        assertThat(process.status().records()).isOne();
    }
}
