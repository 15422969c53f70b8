package dev.waybill.internal.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.Cleaner;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.spool.log.SpoolQueue;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What {@code drain} and {@code close} read from other threads while the spool's thread works. */
class BacklogVisibilityTest {
    @Test
    void recordsThatAreCopiedToANewSegmentNeverSeemToHaveLeft() throws Exception {
        MemoryDisk disk = new MemoryDisk(Version1.files());
        try (SpoolLog log = new SpoolLog(disk, 1 << 20, 0, new Random(0))) {
            SpoolQueue stuck = log.catalog().queue(new QueueId("orders", 1));
            Frame.Records model = log.reader().read(stuck, 0).copy();
            AtomicBoolean over = new AtomicBoolean();
            FutureTask<Long> fewestSeen = new FutureTask<>(() -> {
                long fewest = stuck.backlog().records();
                while (!over.get()) {
                    fewest = Math.min(fewest, stuck.backlog().records());
                }
                return fewest;
            });
            new Thread(fewestSeen).start();
            try {
                for (int round = 0; round < 200; round++) {
                    fillSegmentWithDeliveredRecords(log, model);
                    new Cleaner(log).cleanNow(true);
                }
            } finally {
                over.set(true);
            }

            assertThat(log.diskBytes()).as("the old segments are gone").isLessThan(100_000);
            assertThat(fewestSeen.get()).isEqualTo(2);
        }
    }

    private static void fillSegmentWithDeliveredRecords(SpoolLog log, Frame.Records model) throws IOException {
        SpoolQueue moving = log.catalog().queue(new QueueId("moving", 0));
        log.begin();
        while (log.segmentRoom() > 0) {
            long first = moving.takeIndexes(
                    log.catalog().generation(), model.records().count());
            log.append(new Frame.Records(moving.id(), first, 0, "", model.records()));
        }
        log.commit();
        log.sync();
        log.finishGroup();
        log.setProgress(moving, moving.progress().withDone(moving.backlog().end()));
    }
}
