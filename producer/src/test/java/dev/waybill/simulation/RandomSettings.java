package dev.waybill.simulation;

import dev.waybill.internal.model.Backoff;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.world.SeededRandom;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Draws a producer's settings. Times are short and sizes small, so that their limits are reached within a run. */
public final class RandomSettings {
    static final int RECORD_LIMIT = 2_000;

    private enum Mode {
        ACKS_0,
        ACKS_1,
        ACKS_ALL,
        IDEMPOTENT,
        STOP_ON_FAILURE,
        TRANSACTIONAL
    }

    private static final List<Mode> MODES = Stream.of(
                    List.of(Mode.values()),
                    Collections.nCopies(6, Mode.IDEMPOTENT),
                    Collections.nCopies(4, Mode.TRANSACTIONAL))
            .flatMap(List::stream)
            .toList();

    private RandomSettings() {}

    static Settings draw(SeededRandom random) {
        int requestTimeoutMs = random.pick(200, 200, 600, 3_000);
        Settings.Batching batching = batching(random);
        return new Settings(
                "simulated",
                delivery(random, Nanos.ofMs(requestTimeoutMs) + Math.max(0, batching.lingerNs())),
                batching,
                new Settings.Partitioning(false, random.oneIn(2), Nanos.ofMs(random.pick(0, 0, 100)), null),
                new Settings.Metadata(
                        Nanos.ofMs(random.pick(1_000, 300_000)),
                        Nanos.ofMs(random.pick(5_000, 300_000)),
                        true,
                        Nanos.ofMs(random.pick(2_000, 300_000)),
                        random.oneIn(2),
                        true),
                new Settings.Connections(
                        // With more than 5, only the engine's own limit per partition protects idempotence.
                        random.pick(1, 2, 5, 5, 10),
                        random.pick(1, 2, 4, 4, 4),
                        random.pick(50_000, 1_000_000, 10_000_000),
                        requestTimeoutMs,
                        backoff(random.pick(5, 50), 200),
                        backoff(200, 400),
                        Nanos.ofMs(random.pick(1_500, 540_000))),
                null);
    }

    /** The same with a spool, which needs idempotence and refuses transactions. */
    public static Settings draw(SeededRandom random, Settings.Spool spool, boolean stopOnFailure) {
        Settings plain = Stream.generate(() -> draw(random))
                .filter(settings -> settings.delivery().idempotent()
                        && settings.delivery().transactionalId() == null
                        && settings.delivery().minCopies() == 0
                        && settings.delivery().stopOnFailure() == stopOnFailure)
                .findFirst()
                .orElseThrow();
        return new Settings(
                plain.clientId(),
                plain.delivery(),
                plain.batching(),
                plain.partitioning(),
                plain.metadata(),
                plain.connections(),
                spool);
    }

    private static Settings.Delivery delivery(SeededRandom random, long leastTimeoutNs) {
        Mode mode = random.pick(MODES);
        boolean idempotent = mode.compareTo(Mode.IDEMPOTENT) >= 0;
        short acks = (short) (mode == Mode.ACKS_0 ? 0 : mode == Mode.ACKS_1 ? 1 : -1);
        return new Settings.Delivery(
                acks,
                idempotent,
                random.oneIn(4) ? random.between(idempotent ? 1 : 0, 3) : Integer.MAX_VALUE,
                backoff(random.pick(2, 20, 100), 200),
                leastTimeoutNs + Nanos.ofMs(random.pick(400, 400, 2_000, 30_000)),
                Nanos.ofMs(random.pick(500, 2_000, 20_000)),
                mode == Mode.STOP_ON_FAILURE,
                acks == -1 && random.oneIn(16) ? random.between(1, 2) : 0,
                mode == Mode.TRANSACTIONAL ? "loader" : null,
                random.pick(5_000, 600_000, 600_000));
    }

    private static Settings.Batching batching(SeededRandom random) {
        String compression = random.oneIn(5) ? random.pick(List.of("gzip", "snappy", "lz4", "zstd")) : "none";
        return new Settings.Batching(
                random.pick(Settings.AUTOMATIC, Settings.AUTOMATIC, 0, 200, 1_000, 16_384),
                random.oneIn(2) ? Settings.AUTOMATIC : Nanos.ofMs(random.pick(0, 0, 5, 50)),
                RECORD_LIMIT,
                random.pick(RECORD_LIMIT, 4 << 20),
                random.pick(8_192, 32_768, 32 << 20, 32 << 20),
                compression,
                compression.equals("lz4") ? 9 : 1);
    }

    private static Backoff backoff(int firstMs, int maxMs) {
        return new Backoff(Nanos.ofMs(firstMs), Nanos.ofMs(maxMs));
    }
}
