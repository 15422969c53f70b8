package dev.waybill.internal.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the fuzzer's checks on its seeds, and on the inputs with which it has found faults. */
class SpoolCorpusTest {
    static List<Path> corpus() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/corpus"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("corpus")
    void theReaderCopesWithEachByteChangedIn(Path file) throws IOException {
        byte[] input = Files.readAllBytes(file);
        SpoolFuzzer.fuzzerTestOneInput(input);
        for (int position = 1; position < input.length; position++) {
            byte[] changed = input.clone();
            changed[position] ^= (byte) (1 << position % 8);
            SpoolFuzzer.fuzzerTestOneInput(changed);
        }
    }
}
