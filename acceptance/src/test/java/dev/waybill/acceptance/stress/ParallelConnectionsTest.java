package dev.waybill.acceptance.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.Audit;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Workers;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A backlog spreads over several connections to a broker, and the log shows nothing of it. */
class ParallelConnectionsTest extends OnKafka {
    private final AtomicBoolean running = new AtomicBoolean(true);

    @Test
    void recordsKeepTheirOrderWhileConnectionsComeAndGo() throws Exception {
        closeLater(() -> running.set(false));
        createTopic(8);
        Audit audit = new Audit(name);
        WaybillProducer<String, String> producer = producer("batch.size=200", "buffer.memory=65536");
        Workers load = Workers.start(2, worker -> {
            while (running.get()) {
                audit.send(producer);
            }
        });

        // One of them is for metadata.
        await().until(() -> metric(producer, "connection-count") >= 4);
        closeLater(produces().times(3).dropReply()).awaitHits(3);
        await().until(() -> metric(producer, "record-retry-total") > 0);
        running.set(false);
        load.join();
        producer.flush();

        assertThat(audit.reconcile(kafka)).containsOnlyKeys(Audit.Verdict.WRITTEN);
    }
}
