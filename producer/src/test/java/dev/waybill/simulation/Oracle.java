package dev.waybill.simulation;

import dev.waybill.delivery.Outcome;
import dev.waybill.internal.model.Settings;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.cluster.Entry;
import dev.waybill.simulation.cluster.Entry.Visibility;
import dev.waybill.simulation.cluster.Log;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.utils.Utils;

/**
 * Holds what the application was told against what the logs contain, once every late request has arrived. It excuses
 * only what Kafka itself allows, each case where it applies.
 */
final class Oracle {
    /** The faults after which retrying may not help. */
    private static final Set<Fault> REFUSALS = EnumSet.of(
            Fault.BATCH_REFUSED,
            Fault.SEQUENCE_ERROR,
            Fault.FATAL_ERROR,
            Fault.METADATA_ERROR,
            Fault.PRODUCER_STATE_EXPIRES,
            Fault.TOPIC_RECREATED);

    /**
     * The promised margin of 100 ms is for the operating system's delays. Here there are only the few that the
     * simulation adds to each hand-over between threads.
     */
    private static final long MARGIN_NS = 5 * World.MS;

    private final World world;
    private final Cluster cluster;
    private final ProduceMonitor monitor;
    private final Settings settings;
    private final Settings.Delivery delivery;
    private final List<SentRecord> records;
    private final List<List<Entry>> logs;
    private final Map<Integer, List<Entry>> copiesById = new HashMap<>();

    Oracle(World world, Cluster cluster, ProduceMonitor monitor, Settings settings, List<SentRecord> records) {
        this.world = world;
        this.cluster = cluster;
        this.monitor = monitor;
        this.settings = settings;
        this.delivery = settings.delivery();
        this.records = records;
        logs = cluster.logs().stream().map(Log::entries).toList();
        logs.forEach(log -> log.forEach(entry -> copiesById
                .computeIfAbsent(entry.id(), unused -> new ArrayList<>())
                .add(entry)));
    }

    void judge(List<Transaction> transactions) {
        for (SentRecord sent : records) {
            world.check(sent.isDecided(), "Record %d never got a verdict", sent.id);
            checkTruth(sent);
            checkPlace(sent);
            checkTiming(sent);
            checkBlame(sent);
            checkPersistence(sent);
        }
        for (List<Entry> log : logs) {
            checkOnceAndInOrder(log);
        }
        if (delivery.stopOnFailure()) {
            checkNoGaps();
        }
        transactions.forEach(this::checkAtomic);
        checkGroupOffsets();
    }

    private void checkTruth(SentRecord sent) {
        List<Entry> copies = copies(sent);
        if (sent.failedAs(Outcome.NOT_WRITTEN)) {
            world.check(copies.stream().noneMatch(Oracle::survives), "%s is in the log: %s", sent, copies);
        } else if (sent.failedAs(Outcome.UNKNOWN)) {
            world.check(monitor.mayHaveBeenInDoubt(sent), "%s was provably not written", sent);
            world.check(
                    sent.error.getClass() != OutOfOrderSequenceException.class
                            || !failsOnItsOwn()
                            || monitor.wasOutOfSequence(sent),
                    "%s was given up while a retry could still settle it",
                    sent);
        } else if (sent.succeeded() && delivery.acks() != 0) {
            // Only acks=1 lets a change of leader take an acknowledged record away.
            boolean found = copies.stream()
                    .filter(copy -> survives(copy) || delivery.acks() == 1)
                    .anyMatch(copy -> sent.offset == copy.offset() || (sent.offset < 0 && mayLackOffset(sent)));
            world.check(found, "%s is not there; its copies are %s", sent, copies);
        } else if (sent.succeeded()) {
            world.check(sent.offset == -1, "%s has an offset that no broker gave", sent);
        }
    }

    private boolean mayLackOffset(SentRecord sent) {
        return sent.via == SentRecord.Via.WRITER || injected(Fault.DUPLICATE_ERROR);
    }

    private void checkPlace(SentRecord sent) {
        String topic = sent.record.topic();
        Integer chosen = sent.record.partition();
        if (chosen == null
                && cluster.topic(topic) != null
                && sent.record.key() != null
                && !injected(Fault.PARTITIONS_ADDED)
                && !injected(Fault.TOPIC_RECREATED)) {
            chosen = Utils.toPositive(Utils.murmur2(sent.record.key()))
                    % cluster.topic(topic).partitionCount();
        }
        for (Entry copy : copies(sent)) {
            TopicPartition place = copy.log().name();
            boolean asAsked = place.topic().equals(topic) && (chosen == null || chosen == place.partition());
            world.check(
                    asAsked && (!sent.succeeded() || sent.partition == place.partition()),
                    "%s went astray to %s",
                    sent,
                    copy);
            if (!injected(Fault.TOPIC_RECREATED)) {
                world.check(
                        cluster.topic(topic).minInSync() >= delivery.minCopies(),
                        "%s went to a topic with too few copies",
                        sent);
            }
        }
    }

    private void checkTiming(SentRecord sent) {
        long tookNs = sent.decidedNs - sent.sentNs;
        if (sent.via == SentRecord.Via.FUTURE || !injected(Fault.SLOW_CALLBACKS)) {
            world.check(tookNs <= delivery.timeoutNs() + MARGIN_NS, "%s took %d ms", sent, tookNs / World.MS);
        }
        if (!isTimeout(sent) || !failsOnItsOwn()) {
            return;
        }
        // Two other timeouts have the same type: a broker's own, with no retry left, and max.block.ms.
        boolean outOfRetries = sent.failure().attempts() > delivery.retries();
        boolean blocked = sent.decidedInSend && sent.via != SentRecord.Via.ASYNC;
        world.check(
                outOfRetries || blocked || tookNs >= delivery.timeoutNs() / 10 * 9,
                "%s expired after only %d ms",
                sent,
                tookNs / World.MS);
    }

    /** A sound record is not blamed for another, and does not fail with it unless their batch is in doubt. */
    private void checkBlame(SentRecord sent) {
        if (sent.error == null || !isSound(sent) || injected(Fault.BATCH_REFUSED)) {
            return;
        }
        world.check(!sent.failure().recordRefused(), "%s is blamed, and nothing is wrong with it", sent);
        if (failsOnItsOwn() && sent.failedAs(Outcome.NOT_WRITTEN)) {
            world.check(!wasRefused(sent), "%s failed for another record's fault", sent);
        }
    }

    /** Given the time and the retries to outlast the faults, a record that was sent at all gets through. */
    private void checkPersistence(SentRecord sent) {
        boolean patient = delivery.timeoutNs() >= 30_000 * World.MS && delivery.retries() == Integer.MAX_VALUE;
        if (!patient
                || !failsOnItsOwn()
                || sent.error == null
                || !isSound(sent)
                || sent.failure().attempts() == 0) {
            return;
        }
        boolean closedOn = sent.error.getClass() == KafkaException.class;
        boolean refused =
                sent.error instanceof UnknownServerException || !Collections.disjoint(world.injected(), REFUSALS);
        // The failure of another batch, or of another record in its own, can leave a doubt that nothing resolves.
        boolean stranded = sent.failedAs(Outcome.UNKNOWN)
                && !isTimeout(sent)
                && records.stream().anyMatch(Oracle::wasRefused);
        world.check(closedOn || refused || stranded, "%s failed, although every fault could be outlasted", sent);
    }

    private void checkOnceAndInOrder(List<Entry> log) {
        boolean neverResent = delivery.acks() == 0 || delivery.retries() == 0;
        boolean oneAtATime = settings.connections().maxInFlight() == 1 && delivery.acks() == -1;
        Set<Integer> seen = new HashSet<>();
        Map<Boolean, Entry> lastByThread = new HashMap<>();
        for (Entry entry : log) {
            SentRecord sent = records.get(entry.id());
            if (!survives(entry) || entry.unguarded()) {
                continue;
            }
            if (delivery.idempotent() || neverResent) {
                world.check(seen.add(sent.id), "%s is in the log twice: %s", sent, copies(sent));
            }
            if (delivery.idempotent() || (oneAtATime && sent.offset == entry.offset())) {
                Entry last = lastByThread.getOrDefault(sent.fromCallback, entry);
                // No epoch can fence what was sent under a producer id that has since run out of epochs.
                boolean straggler = sent.failedAs(Outcome.UNKNOWN) && entry.producerId() < last.producerId();
                if (!straggler) {
                    world.check(last.id() <= sent.id, "%s is at %s, after record %d", sent, entry, last.id());
                    lastByThread.put(sent.fromCallback, entry);
                }
            }
        }
    }

    private void checkNoGaps() {
        for (SentRecord failed : records) {
            if (failed.error == null || copies(failed).stream().anyMatch(Oracle::survives)) {
                continue;
            }
            for (SentRecord later : records.subList(failed.id, records.size())) {
                for (Entry copy : failed.precedes(later) ? copies(later) : List.<Entry>of()) {
                    boolean behindIt = survives(copy) && copy.log().name().partition() == failed.partition;
                    world.check(!behindIt, "%s left a gap before %s", failed, later);
                }
            }
        }
    }

    /**
     * What a {@code read_committed} consumer sees of a transaction is all of it or none, as the application was told.
     */
    private void checkAtomic(Transaction transaction) {
        boolean offsetsVisible = cluster.coordinator().committedOffsets().contains(transaction.number);
        boolean anyVisible = offsetsVisible;
        boolean allVisible = offsetsVisible || !transaction.hasOffsets;
        for (SentRecord sent : transaction.records) {
            List<Entry> copies = copies(sent);
            world.check(
                    copies.stream()
                            .noneMatch(copy -> copy.visibility() == Visibility.HANGING
                                    && !copy.log().isDeleted()),
                    "%s hangs in a transaction that never ends",
                    sent);
            anyVisible |=
                    copies.stream().anyMatch(copy -> copy.visibility() == Visibility.VISIBLE && !copy.unguarded());
            allVisible &= sent.succeeded()
                    && copies.stream()
                            .anyMatch(copy -> copy.visibility() == Visibility.VISIBLE
                                    || copy.log().isDeleted());
        }
        boolean asTold = switch (transaction.result) {
            case COMMITTED -> allVisible;
            case NOT_COMMITTED -> !anyVisible;
            case IN_DOUBT -> allVisible || !anyVisible;
        };
        if (!asTold) {
            List<String> found = transaction.records.stream()
                    .map(sent -> sent.id + "=" + copies(sent))
                    .toList();
            world.check(
                    false,
                    "%s left %s, and its offsets are %s",
                    transaction,
                    found,
                    offsetsVisible ? "visible" : "absent");
        }
    }

    private void checkGroupOffsets() {
        List<Long> offsets = cluster.coordinator().committedOffsets();
        world.check(
                offsets.equals(offsets.stream().sorted().toList()), "The group's offset went backwards: %s", offsets);
    }

    private boolean failsOnItsOwn() {
        return delivery.transactionalId() == null && !delivery.stopOnFailure();
    }

    private static boolean isSound(SentRecord sent) {
        return !sent.isInvalid() && sent.record.value().length <= RecordSource.LARGEST_SOUND_VALUE;
    }

    private static boolean wasRefused(SentRecord sent) {
        return sent.error instanceof InvalidRecordException
                || (sent.error instanceof CorruptRecordException
                        && (sent.failure().recordRefused() || sent.failedAs(Outcome.UNKNOWN)))
                || sent.error instanceof InvalidTimestampException
                || sent.error instanceof RecordTooLargeException
                || sent.error instanceof UnknownServerException;
    }

    private static boolean isTimeout(SentRecord sent) {
        return sent.error != null && sent.error.getClass() == TimeoutException.class;
    }

    private static boolean survives(Entry entry) {
        return entry.visibility() != Visibility.TRUNCATED;
    }

    private boolean injected(Fault fault) {
        return world.injected().contains(fault);
    }

    private List<Entry> copies(SentRecord sent) {
        return copiesById.getOrDefault(sent.id, List.of());
    }
}
