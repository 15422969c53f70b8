package dev.waybill.simulation.spool;

import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.SpoolStatus;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.spool.log.SpoolSnapshot;
import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.RandomSettings;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.cluster.ClusterFaults;
import dev.waybill.simulation.cluster.ModelNetwork;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.SeededRandom;
import dev.waybill.simulation.world.Violation;
import dev.waybill.simulation.world.World;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One schedule: a few runs of a process among faults, a last one without that must drain the spool, and the checks. */
final class SpoolSimulation implements Runnable {
    private static final long DAY_MS = 86_400_000L;

    /** Long enough for every cluster fault to end and every late request to arrive. */
    private static final long SETTLE_NS = (ClusterFaults.LONGEST_MS + 2L * ModelNetwork.LONGEST_DELAY_MS) * World.MS;

    /** With any of these, a batch in doubt may be beyond proof. */
    private static final Set<Hazard> HIDE_THE_TRUTH = EnumSet.of(
            Hazard.FLIPPED_BIT, Hazard.NO_READ_RIGHT, Hazard.RETENTION, Hazard.COMPACTION, Hazard.BAD_RECORDS);

    private static final Set<Fault> REFUSE_OR_REPLACE =
            EnumSet.of(Fault.TOPIC_RECREATED, Fault.BATCH_REFUSED, Fault.SIZE_LIMIT_LOWERED);

    private static final Set<Hazard> FORGET_PRODUCERS =
            EnumSet.of(Hazard.OLD_TIMESTAMPS, Hazard.LONG_DOWNTIME, Hazard.PRODUCERS_EXPIRE, Hazard.OTHER_WRITERS);

    private final boolean dwellsOnDoubt;
    private final World world;
    private final SeededRandom random;
    private final Hazards hazards;
    private final Cluster cluster;
    private final Settings.Spool spool;
    private final SimulatedDisk disk;
    private final BitFlips flips;
    private final SpoolOracle oracle;
    private final Workload workload;
    private final boolean stopOnFailure;
    private final long expirationMs;
    private long skippedMs;

    /**
     * Sets up the schedule for a seed. A negative one dwells on old batches in doubt, which chance alone brings about too
     * seldom. The trace may be null.
     */
    SpoolSimulation(long seed, Consumer<String> trace) {
        dwellsOnDoubt = seed < 0;
        world = new World(seed, dwellsOnDoubt ? Set.of(Fault.LOST_REPLY, Fault.STRAGGLER) : Set.of(), trace);
        random = world.random();
        // Here a broker's word on sequence numbers is true, and it forgets producers by their records' timestamps.
        world.disable(EnumSet.of(Fault.SEQUENCE_ERROR, Fault.PRODUCER_STATE_EXPIRES, Fault.RIVAL_PRODUCER));
        hazards = new Hazards(world, dwellsOnDoubt ? FORGET_PRODUCERS : Set.of());
        world.trace("seed %d, with %s and %s", seed, world.enabledFaults(), hazards);
        cluster = new Cluster(world);
        spool = new Settings.Spool(Path.of("simulated"), random.oneIn(16) ? 1 << 20 : 192 << 10);
        disk = new SimulatedDisk(world, hazards, spool.maxBytes());
        flips = new BitFlips(world, disk);
        oracle = new SpoolOracle(world, cluster);
        workload = new Workload(world, hazards, cluster, oracle, this::epochMs);
        stopOnFailure = random.oneIn(10);
        // Brokers that forget early are within the promise only while the log can be searched.
        expirationMs = HIDE_THE_TRUTH.stream().noneMatch(hazards::isEnabled) && random.oneIn(2) ? 120_000 : DAY_MS;
        if (hazards.strikes(Hazard.NO_READ_RIGHT, 1)) {
            cluster.reading().deny();
        }
    }

    /** Runs to the end, or throws {@link Violation}. */
    @Override
    public void run() {
        for (int runs = random.pick(1, 1, 2, 2, 4); runs > 0; runs--) {
            runAmongFaults(random.pick(30, 30, 200, 200, 1_000));
            beDown();
        }
        world.stopFaults();
        disk.makeRoom();
        world.pause(SETTLE_NS);
        cluster.growTopics(Math.max(
                Workload.MOST_NAMED_PARTITIONS,
                1
                        + cluster.logs().stream()
                                .mapToInt(log -> log.name().partition())
                                .max()
                                .orElseThrow()));
        drain();
        world.runOut();
        boolean provable = Collections.disjoint(hazards.happened(), HIDE_THE_TRUTH)
                && Collections.disjoint(world.injected(), REFUSE_OR_REPLACE)
                && !cluster.hasRefusedForSize();
        oracle.judge(setAside(), flips, provable);
    }

    /** The faults that happened, and what they led to. */
    Set<String> seen() {
        Set<String> seen = new TreeSet<>(oracle.seen());
        hazards.happened().forEach(hazard -> seen.add(hazard.name()));
        world.injected().forEach(fault -> seen.add(fault.name()));
        if (cluster.reading().batchesRead() > 0) {
            seen.add("LOG_SEARCHED");
        }
        return seen;
    }

    long acceptedRecords() {
        return oracle.sent().stream().filter(sent -> sent.accepted).count();
    }

    private long epochMs() {
        return 1_700_000_000_000L + skippedMs + world.nowNs() / World.MS;
    }

    private SpoolProcess start(SimulatedDisk.Mount mount, boolean outage) {
        Settings settings = RandomSettings.draw(random, spool, stopOnFailure);
        world.trace("the process starts, with %s", settings);
        return new SpoolProcess(world, outage ? null : cluster, settings, mount, this::epochMs, oracle);
    }

    private void runAmongFaults(int spanMs) {
        SimulatedDisk.Mount mount = disk.new Mount();
        if (hazards.isEnabled(Hazard.CRASH_IN_RECOVERY) && random.oneIn(3)) {
            mount.crashAfter(random.between(0, 6), Hazard.CRASH_IN_RECOVERY);
        }
        SpoolProcess process;
        try {
            process = start(mount, !dwellsOnDoubt && hazards.strikes(Hazard.OUTAGE, 2));
        } catch (Crash | UncheckedIOException notStarted) {
            world.trace("the process does not start: %s", notStarted);
            return;
        }
        boolean crashes = hazards.isEnabled(Hazard.CRASH_AT_DISK);
        mount.crashAfter(
                crashes ? random.between(0, random.pick(10, 50, 300)) : Integer.MAX_VALUE, Hazard.CRASH_AT_DISK);
        new ClusterFaults(world, cluster).schedule(spanMs);
        scheduleHazards(spanMs);
        int firstRecord = oracle.sent().size();
        try {
            workload.run(process, spanMs);
            world.pause(random.spanNs(spanMs));
            if (random.oneIn(3) && !mount.isDead()) {
                world.trace("close");
                process.close(random.pick(0, 1, 1) * random.spanNs(5_000));
                world.check(
                        mount.isDead()
                                || oracle.sent().stream().skip(firstRecord).allMatch(sent -> sent.decided),
                        "close left records without a verdict");
            }
        } catch (Crash died) {
            world.trace("the application dies in a call");
        }
        world.trace("the process ends");
        process.kill();
        oracle.ended(process.status());
    }

    private void scheduleHazards(int spanMs) {

        Map<Hazard, Runnable> kinds = new EnumMap<>(Hazard.class);
        kinds.put(Hazard.OTHER_WRITERS, cluster.reading()::appendForeignRecords);
        kinds.put(Hazard.DISK_FULL, () -> {
            disk.fill();
            world.after(random.spanNs(3_000), disk::makeRoom);
        });
        kinds.forEach((hazard, action) -> sometime(spanMs, () -> {
            if (hazards.strikes(hazard, 2)) {
                action.run();
            }
        }));
        sometime(spanMs, this::ageLogs);
        sometime(spanMs, this::flipBit);
    }

    private void sometime(int spanMs, Runnable action) {
        for (int i = 0; i < 3; i++) {
            world.after(random.between(0, spanMs * 1_000) * 1_000L, action);
        }
    }

    private void beDown() {
        if (hazards.strikes(Hazard.POWER_CUT, 1) && !random.oneIn(4)) {
            disk.losePower();
        }
        flipBit();
        if (hazards.strikes(Hazard.LONG_DOWNTIME, 2)) {
            world.pause(SETTLE_NS);
            skippedMs += random.oneIn(3) ? 300_000 : 2 * DAY_MS;
        }
        world.pause(random.spanNs(random.pick(1, 100, 3_000)));
        if (hazards.strikes(Hazard.BROKERS_RESTART, 2)) {
            cluster.restartBrokers();
        }
        if (dwellsOnDoubt) {
            cluster.reading().appendForeignRecords();
        }
        ageLogs();
    }

    private void ageLogs() {
        if (hazards.isEnabled(Hazard.PRODUCERS_EXPIRE) && cluster.expireProducers(epochMs() - expirationMs)) {
            hazards.note(Hazard.PRODUCERS_EXPIRE);
        }
        if (hazards.strikes(Hazard.RETENTION, 3)) {
            cluster.reading().trimLogs();
        }
        if (hazards.strikes(Hazard.COMPACTION, 3)) {
            cluster.reading().compactLogs();
        }
    }

    private void flipBit() {
        if (hazards.isEnabled(Hazard.FLIPPED_BIT) && random.oneIn(4) && flips.flip()) {
            hazards.note(Hazard.FLIPPED_BIT);
            cluster.expectStaleResends();
        }
    }

    /** The last run. At times others have taken all that was free on the disk, and never give it back. */
    private void drain() {
        SpoolProcess process = start(disk.new Mount(), false);
        if (disk.files().containsKey("reserve") && random.oneIn(4)) {
            world.trace("the disk is full for good");
            disk.fill();
        }
        FlushReport report = process.drain(600_000 * World.MS);
        world.check(report.pending() == 0, "The spool does not drain: %s", process.health());
        disk.makeRoom();
        world.pause(1_500 * World.MS);
        SpoolStatus status = process.status();
        boolean keepsNothing =
                status.damagedBytes() == 0 && status.topics().stream().allMatch(topic -> topic.setAside() == 0);
        world.check(
                !keepsNothing || disk.usedBytes() < spool.maxBytes() / 6,
                "An empty spool still takes %d bytes",
                disk.usedBytes());
        world.check(workload.probe(process).accepted, "A drained spool takes no record: %s", process.health());
        world.check(process.drain(60_000 * World.MS).pending() == 0, "The last record is not delivered");
        world.pause(1_000 * World.MS);
        world.check(process.memoryInUse() == 0, "%d bytes of memory were never returned", process.memoryInUse());
        int turns = process.turns();
        world.pause(3_000 * World.MS);
        world.check(process.turns() - turns < 200, "The producer does not sleep when it is idle");
        process.close(Nanos.LONGEST);
        process.kill();
        oracle.ended(process.status());
    }

    private List<ProducerRecord<byte[], byte[]>> setAside() {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (SpoolSnapshot snapshot = SpoolSnapshot.of(disk.new Mount(), false)) {
            for (String topic : cluster.topicNames()) {
                snapshot.readWaiting(topic, frame -> world.check(false, "%s is back in a drained spool", frame));
                snapshot.readSetAside(topic, frame -> records.addAll(frame.toProducerRecords()));
            }
            oracle.ended(new SpoolStatus(0, false, snapshot.damagedBytes(), List.of()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return records;
    }
}
