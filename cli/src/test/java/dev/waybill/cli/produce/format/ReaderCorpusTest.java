package dev.waybill.cli.produce.format;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the fuzzer's checks on its seeds, and on the inputs with which it has found faults. */
class ReaderCorpusTest {
    static List<Path> corpus() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/corpus"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("corpus")
    void everyReaderCopesWithEachBeginningOf(Path file) throws IOException {
        byte[] input = Files.readAllBytes(file);
        for (int length = 0; length <= input.length; length++) {
            ReaderFuzzer.fuzzerTestOneInput(Arrays.copyOf(input, length));
        }
    }
}
