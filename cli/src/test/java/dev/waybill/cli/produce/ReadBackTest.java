package dev.waybill.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.produce.report.OutcomeCounter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadBackTest {
    private final ReadBack readBack = new ReadBack();

    @BeforeEach
    void sendTwoAndFindTheSecond() {
        readBack.sent(new ProducerRecord<>("t", bytes("ab"), bytes("")));
        readBack.sent(new ProducerRecord<>("t", bytes("c"), bytes("d")));
        readBack.found(stored("t", "c", "d"));
    }

    @Test
    void orderDoesNotMatter() {
        readBack.found(stored("t", "ab", ""));

        assertThat(discrepancyIfWritten(2)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"u, ab, ''", "t, a, b", "t, ab, ", "t, c, d"})
    void anotherTopicAMovedByteANullOrADuplicateShows(String topic, String key, String value) {
        readBack.found(stored(topic, key, value));

        assertThat(discrepancyIfWritten(2)).hasValue("the records in the sandbox differ from those that were sent");
    }

    @Test
    void aHeaderShows() {
        ConsumerRecord<byte[], byte[]> record = stored("t", "ab", "");
        record.headers().add("h", null);
        readBack.found(record);

        assertThat(discrepancyIfWritten(2)).isPresent();
    }

    @Test
    void aRecordMayBeMissingOnlyIfItFailed() {
        assertThat(discrepancyIfWritten(1)).isEmpty();
        assertThat(discrepancyIfWritten(2)).hasValue("the sandbox holds 1 records, which is not what was counted");
    }

    private Optional<String> discrepancyIfWritten(long written) {
        return readBack.discrepancy(
                new OutcomeCounter.Totals(written, 0, 2 - written, 0, Map.of(), List.of(), List.of()));
    }

    private static ConsumerRecord<byte[], byte[]> stored(String topic, String key, String value) {
        return new ConsumerRecord<>(topic, 0, 0, bytes(key), bytes(value));
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
