package dev.waybill.acceptance.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.Audit;
import dev.waybill.acceptance.support.Clusters;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.SpoolingProcesses;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.acceptance.support.Workers;
import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** One round of faults by default. docs/testing.md gives the properties for a longer run or another seed. */
@Tag("slow")
@Isolated
class ChaosTest extends OnKafka {
    private static final long SEED = Long.getLong("chaos.seed", 1);
    private static final Duration DURATION = Duration.ofMinutes(Long.getLong("chaos.minutes", 0));
    private static final int TRANSACTION_VERSION = Integer.getInteger("chaos.transaction.version", 2);
    private static final Map<String, String> DURABLE = Map.of("min.insync.replicas", "2");
    private static final String SHORT_REQUESTS = "request.timeout.ms=1000";

    private final AtomicBoolean running = new AtomicBoolean(true);

    ChaosTest() {
        super(
                TRANSACTION_VERSION == 2
                        ? Clusters.three()
                        : Sandbox.builder()
                                .brokers(3)
                                .proxied()
                                .feature("transaction.version", TRANSACTION_VERSION)
                                .start());
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everyVerdictAgreesWithTheTopic(@TempDir Path first, @TempDir Path second) throws Exception {
        closeLater(() -> running.set(false));
        createTopic(6, "min.insync.replicas=2");
        kafka.awaitInSync(name, 3);
        Audit patient = new Audit(name);
        Audit impatient = new Audit(Topics.create(kafka, 6, DURABLE));
        TransactionLoad transactions = new TransactionLoad(
                Topics.create(kafka, 3, DURABLE),
                () -> producer(
                        "transactional.id=" + name, SHORT_REQUESTS, "delivery.timeout.ms=4000", "max.block.ms=3000"),
                SEED);
        Audit backlogged = new Audit(Topics.create(kafka, 12, DURABLE));
        WaybillProducer<String, String> overloaded = producer(SHORT_REQUESTS, "batch.size=100", "buffer.memory=65536");
        Workers backlog = Workers.start(1, worker -> {
            while (running.get()) {
                backlogged.send(overloaded);
            }
            overloaded.flush();
        });
        // More than one for each broker and one for metadata, so that the faults meet parallel connections.
        await().until(() -> metric(overloaded, "connection-count") > 4);
        List<SpoolLoad> spools = List.of(spoolLoad(first, SEED, "none"), spoolLoad(second, ~SEED, "lz4"));
        List<Workers> load = List.of(
                backlog,
                Workers.start(spools.size(), worker -> spools.get(worker).run(running::get)),
                steadyLoad(patient, producer(SHORT_REQUESTS, "compression.type=lz4")),
                steadyLoad(impatient, producer(SHORT_REQUESTS, "delivery.timeout.ms=1500", "batch.size=1000")),
                Workers.start(1, worker -> transactions.run(running::get)));

        FaultSchedule faults = new FaultSchedule(kafka, name, SEED);
        faults.run(DURATION);
        running.set(false);
        await().atMost(Duration.ofMinutes(4)).until(() -> load.stream().allMatch(Workers::areDone));
        for (Workers workers : load) {
            workers.join();
        }

        Map<Audit.Verdict, Long> ofPatient = patient.reconcile(kafka);
        Map<Audit.Verdict, Long> ofImpatient = impatient.reconcile(kafka);
        Map<TransactionLoad.Fate, Long> fates = transactions.reconcile(kafka);
        System.out.println("chaos: seed " + SEED + " injected " + faults + "\nchaos: default deadline " + ofPatient
                + "\nchaos: short deadline " + ofImpatient + "\nchaos: transactions " + fates + ", producers lost "
                + transactions.deaths());
        for (SpoolLoad spool : spools) {
            System.out.println("chaos: spool " + spool.reconcile(kafka));
        }
        assertThat(ofPatient).containsOnlyKeys(Audit.Verdict.WRITTEN);
        assertThat(backlogged.reconcile(kafka)).containsOnlyKeys(Audit.Verdict.WRITTEN);
        assertThat(ofImpatient)
                .containsKeys(Audit.Verdict.WRITTEN, Audit.Verdict.FAILED_NOT_WRITTEN, Audit.Verdict.FAILED_UNKNOWN);
        assertThat(fates).containsKeys(TransactionLoad.Fate.COMMITTED, TransactionLoad.Fate.ABORTED);
    }

    private SpoolLoad spoolLoad(Path folder, long seed, String codec) throws IOException {
        var service = new SpoolingProcesses(folder, settings(SHORT_REQUESTS, "compression.type=" + codec));
        return new SpoolLoad(Topics.create(kafka, 6, DURABLE), closeLater(service), seed);
    }

    /** Two threads, each with a burst of ten records every 50 ms. Once the faults are over, sends must succeed. */
    private Workers steadyLoad(Audit audit, WaybillProducer<String, String> producer) {
        return Workers.start(2, worker -> {
            while (running.get()) {
                for (int i = 0; i < 5; i++) {
                    audit.send(producer);
                    audit.sendAsync(producer);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
            producer.flush();
            await().ignoreExceptionsInstanceOf(ExecutionException.class)
                    .until(() -> audit.send(producer).get().hasOffset());
        });
    }
}
