package dev.waybill.simulation.spool;

import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.world.Payload;
import dev.waybill.simulation.world.SeededRandom;
import dev.waybill.simulation.world.World;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The application: one thread that sends, in one of the three ways, and hears its verdicts. */
final class Workload {
    /** Every topic takes a record of this size. */
    static final int LARGEST_GOOD_BYTES = 550;

    /** Records name partitions up to this one, which a topic may have only in the end. */
    static final int MOST_NAMED_PARTITIONS = 3;

    /** Enough records to fill the smaller spool. */
    private static final int FLOOD = 600;

    private static final long TWO_DAYS_MS = 2 * 86_400_000L;

    private final World world;
    private final SeededRandom random;
    private final Hazards hazards;
    private final Cluster cluster;
    private final SpoolOracle oracle;
    private final LongSupplier epochMs;

    Workload(World world, Hazards hazards, Cluster cluster, SpoolOracle oracle, LongSupplier epochMs) {
        this.world = world;
        this.random = world.random();
        this.hazards = hazards;
        this.cluster = cluster;
        this.oracle = oracle;
        this.epochMs = epochMs;
    }

    /** Sends over about this span. It throws {@link Crash} if the process dies while it waits in a call. */
    void run(SpoolProcess process, int spanMs) {
        int records = random.oneIn(60) ? FLOOD : random.pick(0, 3, 10, 10, 20, 40);
        int mostBytes = records == FLOOD ? LARGEST_GOOD_BYTES : random.pick(20, 200, LARGEST_GOOD_BYTES);
        boolean old = hazards.strikes(Hazard.OLD_TIMESTAMPS, 2);
        boolean bad = !process.settings.delivery().stopOnFailure() && hazards.strikes(Hazard.BAD_RECORDS, 2);
        boolean async = random.oneIn(2);
        long atNs = 0;
        for (int i = 0; i < records; i++) {
            long gapNs = random.oneIn(4) ? random.spanNs(8L * spanMs) * 2 / records : 0;
            Runnable send = () -> {
                if (!process.disk.isDead()) {
                    send(
                            process,
                            oracle.add(draw(mostBytes, old && !random.oneIn(20), bad && random.oneIn(12))),
                            async);
                }
            };
            if (async) {
                // As events, so that records also come while a sync is under way.
                atNs += gapNs;
                world.after(atNs, send);
            } else {
                world.pause(gapNs);
                send.run();
            }
        }
        world.pause(atNs);
    }

    /** Sends one small record, and waits for its verdict. */
    SpoolOracle.Sent probe(SpoolProcess process) {
        SpoolOracle.Sent sent = oracle.add(draw(20, false, false));
        send(process, sent, false);
        world.runUntil(() -> sent.decided, Nanos.LONGEST);
        return sent;
    }

    private ProducerRecord<byte[], byte[]> draw(int mostBytes, boolean old, boolean bad) {
        boolean tooLarge = bad && random.oneIn(2);
        int size = tooLarge ? random.between(700, 1_500) : random.between(Payload.MIN_BYTES, mostBytes);
        return new ProducerRecord<>(
                random.pick(cluster.topicNames()),
                random.oneIn(4)
                        ? Integer.valueOf(random.oneIn(8) ? random.between(0, MOST_NAMED_PARTITIONS - 1) : 0)
                        : null,
                old ? Long.valueOf(epochMs.getAsLong() - TWO_DAYS_MS) : null,
                random.oneIn(3) ? null : new byte[] {(byte) random.between(0, 5)},
                Payload.of(oracle.sent().size(), size, bad && !tooLarge));
    }

    private void send(SpoolProcess process, SpoolOracle.Sent sent, boolean async) {
        long deadlineNs = world.nowNs() + process.settings.delivery().timeoutNs() + 100 * World.MS;
        Consumer<Exception> verdict = error -> {
            // This thread is held up with the simulated disk, as a real one is not, so only events can be timed.
            world.check(!async || world.nowNs() <= deadlineNs, "The verdict of record %d is late", sent.id);
            oracle.verdict(sent, error);
        };
        if (async) {
            var unused = process.sender
                    .sendAsync(sent.record)
                    .whenComplete((metadata, error) -> verdict.accept((Exception) error));
        } else if (random.oneIn(3)) {
            write(process.sender.writer(sent.record.topic()), sent.record, verdict);
        } else {
            var unused = process.sender.send(sent.record, (metadata, error) -> verdict.accept(error));
        }
    }

    private static void write(TopicWriter writer, ProducerRecord<byte[], byte[]> record, Consumer<Exception> verdict) {
        writer.listener(new TopicWriter.Listener() {
            @Override
            public void onWritten(int partition, int count) {
                verdict.accept(null);
            }

            @Override
            public void onFailed(long id, ProducerRecord<byte[], byte[]> failed, Exception error) {
                verdict.accept(error);
            }
        });
        Optional.ofNullable(record.partition()).ifPresent(writer::partition);
        Optional.ofNullable(record.timestamp()).ifPresent(writer::timestamp);
        writer.key(record.key(), 0, 1).write(0, record.value(), 0, record.value().length);
    }
}
