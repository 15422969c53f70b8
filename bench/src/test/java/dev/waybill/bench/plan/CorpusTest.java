package dev.waybill.bench.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CorpusTest {
    @ParameterizedTest
    @CsvSource({"LETTERS, 100", "JSON, 1024"})
    void valuesHaveTheStatedSize(Payload payload, int size) {
        assertThat(Stream.of(payload.generate()).map(value -> value.length).distinct())
                .containsExactly(size);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 12, 256, 1_000, 10_000})
    void everyPartitionIsActive(int partitions) {
        Corpus.Cursor cursor = Corpus.of(Payload.LETTERS, partitions).cursor(0, 1);

        assertThat(Stream.generate(cursor::nextKey)
                        .limit(200_000)
                        .map(key -> BuiltInPartitioner.partitionForKey(key, partitions))
                        .distinct())
                .hasSize(partitions);
    }

    @Test
    void aDriverReadsWhatWasWritten(@TempDir Path folder) throws IOException {
        Corpus corpus = Corpus.of(Payload.LETTERS, 12);
        corpus.write(folder.resolve("corpus"));

        Corpus.Cursor expected = corpus.cursor(3, 8);
        Corpus.Cursor read = Corpus.read(folder.resolve("corpus")).cursor(3, 8);
        for (int i = 0; i < 5_000; i++) {
            assertThat(read.nextKey()).isEqualTo(expected.nextKey());
            assertThat(read.nextValue()).isEqualTo(expected.nextValue());
        }
    }
}
