package dev.waybill.simulation;

import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.Outcome;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.cluster.ClusterFaults;
import dev.waybill.simulation.cluster.Log;
import dev.waybill.simulation.cluster.ModelNetwork;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.SeededRandom;
import dev.waybill.simulation.world.Violation;
import dev.waybill.simulation.world.World;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** One run: a period with faults, a period without in which the producer must recover, a close, and the checks. */
final class Simulation {
    /** Long enough for every cluster fault to end and every late request to arrive. */
    private static final long SETTLE_NS = (ClusterFaults.LONGEST_MS + 2L * ModelNetwork.LONGEST_DELAY_MS) * World.MS;

    /** Faults that an idle producer learns of only by a failure. */
    private static final Set<Fault> NOTICED_ONLY_BY_FAILURE =
            EnumSet.of(Fault.TOPIC_RECREATED, Fault.PRODUCER_STATE_EXPIRES, Fault.METADATA_ERROR);

    private final World world;
    private final Cluster cluster;
    private final Settings settings;
    private final SimulatedProducer producer;
    private final RecordSource sender;
    private final Application application;

    /** Sets up the run for a seed. The trace may be null. */
    Simulation(long seed, Consumer<String> trace) {
        Scenario scenario = Scenario.of(seed);
        world = new World(seed, scenario.faults(), trace);
        world.trace("seed %d looks at %s, with faults %s", seed, scenario.name(), world.enabledFaults());
        cluster = new Cluster(world);
        settings = Stream.generate(() -> RandomSettings.draw(world.random()))
                .filter(scenario.settings())
                .findFirst()
                .orElseThrow();
        world.trace("%s", settings);
        boolean transactional = settings.delivery().transactionalId() != null;
        producer = new SimulatedProducer(world, cluster, settings);
        sender = new RecordSource(world, cluster, producer, transactional);
        application = new Application(world, cluster, producer, sender, transactional);
    }

    /** Runs to the end, or throws {@link Violation}. */
    void run() {
        SeededRandom random = world.random();
        int spanMs = random.pick(60, 600, 3_000);
        boolean closesAmongFaults = random.oneIn(4);
        new ClusterFaults(world, cluster).schedule(spanMs);
        // However badly the application is held up, the faults stop.
        world.after((spanMs + 15_000) * World.MS, world::stopFaults);
        if (closesAmongFaults && random.oneIn(3)) {
            world.after(random.spanNs(spanMs), producer::endFromAnotherThread);
        }
        application.work(spanMs, closesAmongFaults);
        if (closesAmongFaults) {
            world.pause(random.spanNs(50));
            close(random.oneIn(3) ? 0 : random.oneIn(2) ? random.spanNs(500) : Nanos.LONGEST);
        } else {
            world.pause(spanMs * World.MS + random.spanNs(3_000));
            world.stopFaults();
            world.pause(SETTLE_NS);
            checkRecovery();
            close(Nanos.LONGEST);
        }
        world.runOut();
        checkReportAndMemory();
        new Oracle(world, cluster, producer.monitor, settings, sender.records()).judge(application.transactions());
    }

    Set<Fault> faults() {
        return world.injected();
    }

    boolean usedParallelConnections() {
        return producer.monitor.usedParallelConnections();
    }

    boolean windowWasFull() {
        return producer.monitor.windowWasFull();
    }

    List<SentRecord> records() {
        return sender.records();
    }

    List<Transaction> transactions() {
        return application.transactions();
    }

    private void close(long limitNs) {
        world.trace("close");
        producer.close(limitNs);
        world.check(producer.core.shared().incomplete.isAllDecided(), "close left records without a verdict");
    }

    private void checkRecovery() {
        world.runUntil(() -> producer.core.shared().incomplete.unfinished().isEmpty(), Nanos.LONGEST);
        // A batch that expired in flight keeps its bytes until its request has ended.
        world.pause(Nanos.ofMs(settings.connections().requestTimeoutMs()));
        checkMemoryIsReturned();
        int turnsBefore = producer.turns();
        world.pause(1_000 * World.MS);
        world.check(producer.turns() - turnsBefore < 200, "The engine does not sleep when it is idle");
        if (cluster.hasRefusedForGood()) {
            return;
        }
        world.check(producer.isAlive(), "The producer has stopped without cause");

        // What it knows of leaders and topics may be stale, and finding that out can cost a record or a transaction.
        boolean mayCostRecords = settings.delivery().retries() < Integer.MAX_VALUE
                || !Collections.disjoint(faults(), NOTICED_ONLY_BY_FAILURE);
        if (settings.delivery().stopOnFailure()
                && (mayCostRecords || !records().stream().allMatch(SentRecord::succeeded))) {
            return;
        }
        boolean recovered = IntStream.range(0, mayCostRecords ? 4 : 1).anyMatch(unused -> probe());
        world.check(recovered, "Sends still fail after the faults have stopped");
    }

    private boolean probe() {
        int minCopies = settings.delivery().minCopies();
        List<TopicPartition> partitions = cluster.logs().stream()
                .filter(log -> !log.isDeleted())
                .map(Log::name)
                .filter(name -> minCopies == 0
                        || (!cluster.hidesSettings()
                                && cluster.topic(name.topic()).minInSync() >= minCopies))
                .toList();
        boolean written = application.probe(partitions);
        world.pause(written ? 0 : 1_500 * World.MS);
        return written;
    }

    private void checkReportAndMemory() {
        checkMemoryIsReturned();
        List<SentRecord> counted =
                records().stream().filter(sent -> !sent.thrown).toList();
        FlushReport heard = new FlushReport(
                counted.stream().filter(SentRecord::succeeded).count(),
                counted.stream()
                        .filter(sent -> sent.failedAs(Outcome.NOT_WRITTEN))
                        .count(),
                counted.stream().filter(sent -> sent.failedAs(Outcome.UNKNOWN)).count(),
                0);
        FlushReport reported = producer.report();
        world.check(reported.equals(heard), "The producer reports %s, and the application heard %s", reported, heard);
    }

    private void checkMemoryIsReturned() {
        long held = producer.core.shared().budget.usedBytes();
        world.check(held == 0, "%d bytes of the buffer were never returned", held);
    }
}
