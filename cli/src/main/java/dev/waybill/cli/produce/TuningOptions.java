package dev.waybill.cli.produce;

import dev.waybill.cli.produce.cluster.Crc32Partitioner;
import dev.waybill.cli.shell.UsageException;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that are only other names for producer settings. The producer checks their values. */
public final class TuningOptions {
    @Option(names = "--no-create-topic", description = "Never let the broker create a missing topic.")
    private boolean noCreateTopic;

    @Option(
            names = "--partitioner",
            paramLabel = "HASH",
            description = "murmur2 (default, as Java clients) or crc32 (as kcat).")
    private @Nullable String partitioner;

    @Option(names = "-z", paramLabel = "CODEC", description = "Compress with gzip, snappy, lz4 or zstd.")
    private @Nullable String codec;

    @Option(
            names = "--compression-codec",
            arity = "0..1",
            fallbackValue = "gzip",
            paramLabel = "CODEC",
            description = "The same; alone, it means gzip.")
    private @Nullable String consoleCodec;

    @Option(names = "--request-required-acks", paramLabel = "ACKS", description = "Sets acks.")
    private @Nullable String acks;

    @Option(names = "--message-send-max-retries", paramLabel = "N", description = "Sets retries.")
    private @Nullable String retries;

    @Option(names = "--retry-backoff-ms", paramLabel = "MS", description = "Sets retry.backoff.ms.")
    private @Nullable String retryBackoff;

    @Option(names = "--timeout", paramLabel = "MS", description = "Sets linger.ms.")
    private @Nullable String linger;

    @Option(names = "--request-timeout-ms", paramLabel = "MS", description = "Sets request.timeout.ms.")
    private @Nullable String requestTimeout;

    @Option(names = "--max-block-ms", paramLabel = "MS", description = "Sets max.block.ms.")
    private @Nullable String maxBlock;

    @Option(names = "--metadata-expiry-ms", paramLabel = "MS", description = "Sets metadata.max.age.ms.")
    private @Nullable String metadataAge;

    @Option(names = "--batch-size", paramLabel = "BYTES", description = "Sets batch.size.")
    private @Nullable String batchSize;

    @Option(names = "--max-partition-memory-bytes", paramLabel = "BYTES", hidden = true)
    private @Nullable String oldBatchSize;

    @Option(names = "--max-memory-bytes", paramLabel = "BYTES", description = "Sets buffer.memory.")
    private @Nullable String bufferMemory;

    @Option(names = "--socket-buffer-size", paramLabel = "BYTES", description = "Sets send.buffer.bytes.")
    private @Nullable String sendBuffer;

    /** A flag wins over a property, as in the console producer. */
    public void applyTo(Map<String, String> settings) {
        if (codec != null && consoleCodec != null) {
            throw new UsageException("-z and --compression-codec are one setting; give one of them");
        }
        put(settings, "waybill.create.topics", noCreateTopic ? "false" : null);
        put(settings, "compression.type", consoleCodec);
        put(settings, "compression.type", codec);
        put(settings, "acks", acks);
        put(settings, "retries", retries);
        put(settings, "retry.backoff.ms", retryBackoff);
        put(settings, "linger.ms", linger);
        put(settings, "request.timeout.ms", requestTimeout);
        put(settings, "max.block.ms", maxBlock);
        put(settings, "metadata.max.age.ms", metadataAge);
        put(settings, "batch.size", batchSize);
        put(settings, "batch.size", oldBatchSize);
        put(settings, "buffer.memory", bufferMemory);
        put(settings, "send.buffer.bytes", sendBuffer);
        String fromKcat = settings.remove("partitioner");
        String hash = partitioner != null ? partitioner : fromKcat;
        if (hash != null) {
            choosePartitioner(hash, settings);
        }
    }

    private static void choosePartitioner(String hash, Map<String, String> settings) {
        switch (hash.toLowerCase(Locale.ROOT)) {
            case "murmur2", "murmur2_random" -> settings.remove("partitioner.class");
            case "crc32", "consistent_random" -> settings.put("partitioner.class", Crc32Partitioner.class.getName());
            default -> throw new UsageException("--partitioner is murmur2 or crc32, not " + hash);
        }
    }

    private static void put(Map<String, String> settings, String key, @Nullable String value) {
        if (value != null) {
            settings.put(key, value);
        }
    }
}
