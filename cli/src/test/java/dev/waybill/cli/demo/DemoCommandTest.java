package dev.waybill.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.support.Child;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class DemoCommandTest {
    @Test
    void showsWhatTheClusterHoldsAfterEachStep() throws IOException {
        try (Child run = Child.waybill("demo")) {

            assertThat(run.status()).as("%s", run).isZero();
            assertThat(run.out())
                    .containsSubsequence(
                            "stopping Kafka",
                            "kill -9",
                            "10000 records on disk, and no owner",
                            "10000 written, 0 not written, 0 unknown, 0 still on disk",
                            "reads 10000 records: 0 lost, 0 duplicated",
                            "3 replicas and min.insync.replicas=2",
                            "in sync: 1, 2, 3",
                            "reads 1 record: tea=3.50",
                            "tea=3.75 acknowledged at offset 1",
                            "failed after 4 attempts: NOT_ENOUGH_REPLICAS, outcome NOT_WRITTEN",
                            "reads 2 records: tea=3.50, tea=3.75",
                            "write requests seen: 2, replies lost: 1",
                            "reads 2 records: order-17, order-17",
                            "write requests seen: 2, replies lost: 1",
                            "reads 1 record: order-17")
                    .doesNotContain("\033");
            assertThat(run.err())
                    .as("the producer's log stays out of it")
                    .isEqualTo("Starting a Kafka broker...\nStarting three Kafka brokers...\n");
        }
    }
}
