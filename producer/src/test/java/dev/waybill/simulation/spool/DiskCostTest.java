package dev.waybill.simulation.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.cluster.ScriptedBroker;
import org.junit.jupiter.api.Test;

/** What a spool asks of its disk when nothing goes wrong. Time is virtual, so the counts are exact. */
class DiskCostTest extends WithScriptedBroker {
    DiskCostTest() {
        super(new ScriptedBroker(), 64 << 20);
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
}
