package dev.waybill.examples;

import static dev.waybill.examples.SharedKafka.KAFKA;
import static dev.waybill.examples.SharedKafka.durableTopic;
import static dev.waybill.examples.SharedKafka.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.WaybillProducer;
import dev.waybill.examples.HandlingFailures.Next;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example, and reads back what it wrote. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExamplesTest {
    private static final String TOO_LARGE = "x".repeat(2 << 20);

    @Test
    void durablePricesAreStoredInOrder() throws Exception {
        DurablePrices.main(arguments(durableTopic("prices")));

        assertThat(values(KAFKA.read("prices"))).containsExactly("24.90", "27.50");
    }

    @Test
    void durablePricesRefuseATopicWithOneCopy() {
        KAFKA.createTopic("fragile", 1, 1);

        assertThatThrownBy(() -> DurablePrices.main(arguments("fragile"))).hasMessageContaining("waybill.min.copies");
        assertThat(KAFKA.read("fragile")).isEmpty();
    }

    @Test
    void aRefusedRecordDoesNotStopTheOthers() throws Exception {
        HandlingFailures.main(arguments(durableTopic("refused")));

        assertThat(values(KAFKA.read("refused"))).containsExactly("paid");
    }

    @Test
    void eachKindOfFailureHasItsRemedy() throws Exception {
        String topic = durableTopic("remedies");
        try (Producer<String, String> producer =
                producer(Map.of("client.id", topic, "retries", 0, "enable.idempotence", false))) {
            assertThat(HandlingFailures.send(producer, new ProducerRecord<>(topic, TOO_LARGE)))
                    .isEqualTo(Next.SET_ASIDE);
            try (Fault lost = KAFKA.proxy().client(topic).api(Api.PRODUCE).dropReply()) {
                assertThat(HandlingFailures.send(producer, new ProducerRecord<>(topic, "in doubt")))
                        .isEqualTo(Next.RECONCILE);
                lost.awaitHit();
            }
        }
        try (Fault unreachable = KAFKA.proxy().client("cut-off").refuse();
                Producer<String, String> producer = producer(Map.of("client.id", "cut-off", "max.block.ms", 100))) {
            assertThat(HandlingFailures.send(producer, new ProducerRecord<>(topic, "never sent")))
                    .isEqualTo(Next.SEND_AGAIN);
            unreachable.release();
        }

        assertThat(values(KAFKA.read(topic))).containsExactly("in doubt");
    }

    @Test
    void patientTimeoutsDeliver() throws Exception {
        ChoosingTimeouts.main(new String[] {KAFKA.bootstrapServers(), durableTopic("patient"), "patient"});

        assertThat(values(KAFKA.read("patient"))).containsExactly("paid");
    }

    @Test
    void impatientTimeoutsGiveUpOnASilentCluster() {
        try (Fault silence = KAFKA.proxy().holdReply()) {
            assertThatThrownBy(() -> ChoosingTimeouts.main(arguments("impatient")))
                    .hasCauseInstanceOf(TimeoutException.class);
            silence.awaitHit();
        }
    }

    @Test
    void aTransferIsCommittedWholeOrNotAtAll() {
        String ledger = durableTopic("ledger");
        try (Producer<String, String> producer = producer(Map.of("transactional.id", "failing-transfer"))) {
            producer.initTransactions();
            List<ProducerRecord<String, String>> halfBad =
                    List.of(new ProducerRecord<>(ledger, "-1.00"), new ProducerRecord<>(ledger, TOO_LARGE));
            assertThat(Transfer.writeTogether(producer, halfBad)).isFalse();
        }
        Transfer.main(arguments(ledger));

        assertThat(values(KAFKA.readCommitted(ledger))).containsExactly("-25.00", "+25.00");
    }

    @Test
    void backPressureLosesNothingAndKeepsTheOrder() {
        BackPressure.main(arguments(durableTopic("readings")));

        assertThat(values(KAFKA.read("readings")))
                .isEqualTo(
                        IntStream.range(0, 10_000).mapToObj(i -> "reading " + i).toList());
    }

    @Test
    void linesBecomeRecords(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("lines"), "one\n\n" + TOO_LARGE + "\nfour");

        WriteLines.main(new String[] {KAFKA.bootstrapServers(), durableTopic("lines"), file.toString()});

        assertThat(values(KAFKA.read("lines"))).containsExactly("one", "", "four");
    }

    private static String[] arguments(String topic) {
        return new String[] {KAFKA.bootstrapServers(), topic};
    }

    private static Producer<String, String> producer(Map<String, Object> settings) {
        Map<String, Object> config = new HashMap<>(settings);
        config.put("bootstrap.servers", KAFKA.bootstrapServers());
        return new WaybillProducer<>(config, new StringSerializer(), new StringSerializer());
    }
}
