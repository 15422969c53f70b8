package dev.waybill.acceptance.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.support.SpoolingProcesses;
import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.util.Random;
import java.util.function.BooleanSupplier;

/** A process that writes through a spool, and is killed and started again at times drawn from a seed. */
final class SpoolLoad {
    private static final int UNDER_WAY = 2_000;

    private final String topic;
    private final SpoolingProcesses service;
    private final Random random;

    SpoolLoad(String topic, SpoolingProcesses service, long seed) {
        this.topic = topic;
        this.service = service;
        this.random = new Random(seed);
    }

    void run(BooleanSupplier running) throws IOException, InterruptedException {
        while (running.getAsBoolean()) {
            service.start();
            service.stream(topic, 5);
            // Most runs get under way first, however slowly a JVM starts here. The rest may die as they open the spool.
            if (service.runs() % 4 != 0) {
                service.awaitOutput("accepted " + UNDER_WAY + "\n");
            }
            // How long a run lasts is part of the schedule, not a wait for something to happen.
            Thread.sleep(random.nextInt(10_000));
            service.kill();
            assertThat(service.output()).doesNotContain("\nfailed ", "possibly duplicated");
        }
    }

    /** Delivers what is left, holds the topic against what each run was told, and describes the load. */
    String reconcile(Sandbox kafka) throws IOException {
        int kills = service.runs();
        service.start();
        assertThat(service.drain()).as("records possibly duplicated").isZero();
        long records = service.reconcile(kafka, topic);
        assertThat(records).isGreaterThan(UNDER_WAY);
        return records + " records through " + kills + " kills";
    }
}
