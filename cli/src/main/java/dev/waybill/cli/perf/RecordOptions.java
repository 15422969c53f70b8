package dev.waybill.cli.perf;

import static dev.waybill.cli.perf.Usage.require;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what the records hold. */
final class RecordOptions {
    private static final int LARGEST_RECORD = 128 << 20;

    enum KeyDistribution {
        NONE,
        RANGE,
        RANDOM
    }

    @Option(names = "--record-size", paramLabel = "BYTES", description = "Values are this many random letters.")
    private @Nullable Integer size;

    @Option(names = "--payload-file", paramLabel = "FILE", description = "Values are drawn from this file's lines.")
    private @Nullable Path file;

    @Option(names = "--payload-monotonic", description = "Values are 0, 1, 2 and so on.")
    private boolean monotonic;

    @Option(
            names = "--payload-delimiter",
            paramLabel = "REGEX",
            description = "What separates the values in --payload-file, if not line ends.")
    private String delimiter = "\\r?\\n";

    @Option(
            names = "--key-distribution",
            paramLabel = "KIND",
            description = "Keys: none (the default), range (0, 1, 2 in turn) or random.")
    private KeyDistribution keys = KeyDistribution.NONE;

    @Option(names = "--record-key-range", paramLabel = "N", description = "Keys are the numbers below N.")
    private @Nullable Integer keyRange;

    @Option(names = "--random-seed", paramLabel = "N", description = "Seeds values and keys. Default: 0.")
    private long seed;

    Records records(String topic) {
        SplittableRandom random = new SplittableRandom(seed);
        return new Records(topic, keys(random), values(random));
    }

    private LongFunction<byte[]> values(SplittableRandom random) {
        long chosen = Stream.of(size != null, file != null, monotonic)
                .filter(given -> given)
                .count();
        require(chosen == 1, "give exactly one of --record-size, --payload-file and --payload-monotonic");
        if (size != null) {
            require(size >= 0 && size <= LARGEST_RECORD, "--record-size must be from 0 to " + LARGEST_RECORD);
            byte[] reused = new byte[size]; // A producer has copied the bytes by the time send returns.
            return index -> fillWithLetters(reused, random);
        }
        if (file != null) {
            List<byte[]> payloads = PayloadFile.read(file, delimiter);
            return index -> payloads.get(random.nextInt(payloads.size()));
        }
        return RecordOptions::decimal;
    }

    private @Nullable LongFunction<byte[]> keys(SplittableRandom random) {
        require(
                (keys == KeyDistribution.NONE) == (keyRange == null),
                "--key-distribution range or random and --record-key-range go together");
        if (keyRange == null) {
            return null;
        }
        int range = keyRange;
        require(range > 0, "--record-key-range must be at least 1");
        return keys == KeyDistribution.RANGE
                ? index -> decimal(index % range)
                : index -> decimal(random.nextInt(range));
    }

    /** Takes six letters from each random number, so that making records costs less than sending them. */
    private static byte[] fillWithLetters(byte[] bytes, SplittableRandom random) {
        for (int i = 0; i < bytes.length; ) {
            long bits = random.nextLong();
            for (int end = Math.min(i + 6, bytes.length); i < end; i++, bits >>>= 10) {
                bytes[i] = (byte) ('A' + (((bits & 0x3ff) * 26) >>> 10));
            }
        }
        return bytes;
    }

    private static byte[] decimal(long number) {
        return Long.toString(number).getBytes(US_ASCII);
    }
}
