package dev.waybill.simulation;

import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.world.SeededRandom;
import dev.waybill.simulation.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** What a user's program does with the producer: bursts of records, flushes and transactions, at random moments. */
final class Application {
    @SuppressWarnings("removal") // The only other way to get one is from a running consumer.
    private static final ConsumerGroupMetadata GROUP = new ConsumerGroupMetadata("readers");

    private final World world;
    private final SeededRandom random;
    private final Cluster cluster;
    private final SimulatedProducer producer;
    private final RecordSource sender;
    private final boolean transactional;
    private final List<Transaction> transactions = new ArrayList<>();
    private boolean initialised;

    Application(World world, Cluster cluster, SimulatedProducer producer, RecordSource sender, boolean transactional) {
        this.world = world;
        this.random = world.random();
        this.cluster = cluster;
        this.producer = producer;
        this.sender = sender;
        this.transactional = transactional;
    }

    List<Transaction> transactions() {
        return transactions;
    }

    /** Works for roughly {@code spanMs}, if nothing blocks it. If it is about to close, it may stop at any point. */
    void work(int spanMs, boolean aboutToClose) {
        int rounds = random.between(1, 7);
        for (int round = 1; round <= rounds && producer.isAlive(); round++) {
            Runnable bursts = () -> {
                for (int left = random.between(1, 3); left > 0; left--) {
                    world.pause(random.spanNs(2 * spanMs / rounds));
                    burst();
                }
            };
            if (transactional) {
                transact(bursts, !random.oneIn(3), aboutToClose && round == rounds && random.oneIn(2));
            } else {
                bursts.run();
            }
        }
    }

    /** Sends one sound record to each of these partitions, and says whether all were written. */
    boolean probe(List<TopicPartition> partitions) {
        List<SentRecord> probes = new ArrayList<>();
        Runnable sendAll = () -> {
            for (TopicPartition partition : partitions) {
                probes.add(sender.probe(partition.topic(), partition.partition()));
                flush(Nanos.LONGEST);
            }
        };
        if (transactional) {
            return transact(sendAll, true, false);
        }
        sendAll.run();
        return probes.stream().allMatch(SentRecord::succeeded);
    }

    private void burst() {
        int gapMs = random.pick(0, 0, 2, 20);
        for (int left = random.between(1, random.pick(3, 12, 25)); left > 0; left--) {
            sender.sendAny();
            if (gapMs > 0) {
                world.pause(random.spanNs(gapMs));
            }
        }
        if (random.oneIn(5)) {
            flush(random.oneIn(2) ? Nanos.LONGEST : random.spanNs(500));
        }
        if (random.oneIn(4)) {
            SequenceJump.toNearOverflow(world, cluster, producer.core);
        }
    }

    private void flush(long limitNs) {
        List<SentRecord> earlier = List.copyOf(sender.records());
        long fromNs = world.nowNs();
        world.trace("flush");
        producer.flusher.flush(limitNs);
        long tookNs = world.nowNs() - fromNs;
        world.check(tookNs <= limitNs, "flush overran its limit");
        if (tookNs < limitNs) {
            earlier.forEach(sent -> world.check(sent.isDecided(), "flush returned before %s", sent));
        }
    }

    /** Runs one transaction, or with {@code unfinished} only starts to end it. Says whether it committed. */
    private boolean transact(Runnable body, boolean commit, boolean unfinished) {
        initialised = initialised || succeeds("init", producer.transactions::init, true);
        if (!initialised || !succeeds("begin", producer.transactions::begin, true)) {
            return false;
        }
        Transaction transaction = new Transaction(transactions.size());
        transactions.add(transaction);
        sender.enter(transaction);
        body.run();
        if (random.oneIn(3)) {
            transaction.hasOffsets = true;
            var offsets = Map.of(new TopicPartition("input", 0), new OffsetAndMetadata(transaction.number));
            succeeds("sendOffsets", () -> producer.transactions.sendOffsets(offsets, GROUP), false);
        }
        if (commit) {
            boolean committed = succeeds("commit", producer.transactions::commit, !unfinished);
            transaction.result = committed ? Transaction.Result.COMMITTED : Transaction.Result.IN_DOUBT;
        }
        if (!unfinished && transaction.result != Transaction.Result.COMMITTED) {
            boolean aborted = succeeds("abort", producer.transactions::abort, true);
            world.check(aborted || !producer.isAlive(), "An abort failed, and the producer goes on");
            transaction.result = aborted ? Transaction.Result.NOT_COMMITTED : transaction.result;
        }
        return transaction.result == Transaction.Result.COMMITTED;
    }

    private boolean succeeds(String name, Runnable call, boolean repeatOnTimeout) {
        while (true) {
            try {
                world.trace("%s is called", name);
                call.run();
                world.trace("%s returns", name);
                return true;
            } catch (KafkaException failure) {
                world.trace("%s throws %s", name, failure);
                if (!(failure instanceof TimeoutException && repeatOnTimeout)) {
                    return false;
                }
            } catch (IllegalStateException wrongState) {
                world.check(!producer.isAlive(), "%s was refused: %s", name, wrongState);
                return false;
            }
        }
    }
}
