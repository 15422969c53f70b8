package dev.waybill.simulation.spool;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import dev.waybill.delivery.SpoolListener;
import dev.waybill.delivery.SpoolStatus;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.cluster.Entry;
import dev.waybill.simulation.cluster.Log;
import dev.waybill.simulation.cluster.Reading;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.Payload;
import dev.waybill.simulation.world.World;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Hears what the application is told, over all runs of the process, and in the end holds the logs to it. */
final class SpoolOracle implements SpoolListener {
    /** One record. Until it has a verdict it is as good as unknown. */
    static final class Sent {
        final int id;
        final ProducerRecord<byte[], byte[]> record;
        boolean decided;
        boolean accepted;
        Outcome failure;

        private Sent(int id, ProducerRecord<byte[], byte[]> record) {
            this.id = id;
            this.record = record;
        }
    }

    private record Place(TopicPartition partition, long offset, int id) {}

    private final World world;
    private final Cluster cluster;
    private final List<Sent> sent = new ArrayList<>();
    private final List<Place> heard = new ArrayList<>();
    private final Map<String, Long> reportedDuplicates = new HashMap<>();
    private final Set<String> seen = new TreeSet<>();

    SpoolOracle(World world, Cluster cluster) {
        this.world = world;
        this.cluster = cluster;
    }

    /** What has come about in this run, for a tally of what the simulation reaches. */
    Set<String> seen() {
        return seen;
    }

    List<Sent> sent() {
        return sent;
    }

    Sent add(ProducerRecord<byte[], byte[]> record) {
        sent.add(new Sent(sent.size(), record));
        return sent.get(sent.size() - 1);
    }

    void verdict(Sent record, Exception error) {
        world.trace("record %d: %s", record.id, error == null ? "accepted" : error);
        world.check(!record.decided, "Record %d has two verdicts", record.id);
        record.decided = true;
        record.accepted = error == null;
        record.failure =
                error == null ? null : DeliveryFailure.of(error).orElseThrow().outcome();
        seen.add(error == null ? "ACCEPTED" : record.failure.name());
        if (error != null && error.getMessage().contains("waybill.spool.max.bytes")) {
            seen.add("LIMIT_REACHED");
        }
    }

    @Override
    public void onDelivered(ProducerRecord<byte[], byte[]> record, long offset) {
        if (offset >= 0) {
            heard.add(new Place(new TopicPartition(record.topic(), record.partition()), offset, idOf(record)));
        }
    }

    /** Takes what a run of the process had reported by its end. */
    void ended(SpoolStatus status) {
        status.topics().forEach(topic -> reportedDuplicates.merge(topic.name(), topic.possiblyDuplicated(), Long::sum));
        if (status.damagedBytes() > 0) {
            seen.add("DAMAGE_REPORTED");
        }
    }

    static int idOf(ProducerRecord<byte[], byte[]> record) {
        return Payload.id(ByteBuffer.wrap(record.value()));
    }

    /**
     * Judges a spool that has been drained.
     *
     * @param provable whether nothing has happened that keeps a producer from knowing what is in the log
     */
    void judge(List<ProducerRecord<byte[], byte[]>> setAside, BitFlips flips, boolean provable) {
        Set<Integer> aside = setAside.stream().map(SpoolOracle::idOf).collect(Collectors.toSet());
        Set<Place> places = new HashSet<>();
        Set<Integer> duplicates = new HashSet<>();
        Map<Integer, Long> logsWith = cluster.logs().stream()
                .flatMap(log -> ownEntries(log).stream().map(Entry::id).distinct())
                .collect(Collectors.groupingBy(id -> id, Collectors.counting()));
        Set<Integer> inLiveLogs = new HashSet<>();
        for (Log log : cluster.logs()) {
            List<Entry> entries = ownEntries(log);
            Set<Integer> here = log.isDeleted() ? new HashSet<>() : inLiveLogs;
            int newest = -1;
            for (Entry entry : entries) {
                Sent record = sent.get(entry.id());
                places.add(new Place(log.name(), entry.offset(), entry.id()));
                checkPlace(record, entry);
                if (!here.add(entry.id())) {
                    duplicates.add(entry.id());
                } else if (record.accepted
                        && !aside.contains(entry.id())
                        && logsWith.get(entry.id()) == 1
                        && !flips.mayHaveCost(entry.id())) {
                    // A second copy has no place in the order, even if damage has taken the first.
                    world.check(entry.id() > newest, "Record %d at %s was overtaken by %d", entry.id(), entry, newest);
                    newest = entry.id();
                }
            }
        }
        heard.forEach(place -> world.check(places.contains(place), "The listener heard of %s, which is not so", place));
        checkNoneLost(places.stream().map(Place::id).collect(Collectors.toSet()), aside, flips);
        setAside.forEach(this::checkSetAside);
        checkDuplicates(duplicates, provable);
    }

    private static List<Entry> ownEntries(Log log) {
        return log.entries().stream()
                .filter(entry -> entry.visibility() == Entry.Visibility.VISIBLE && entry.id() != Reading.FOREIGN_RECORD)
                .toList();
    }

    private void checkPlace(Sent record, Entry entry) {
        Integer partition = record.record.partition();
        world.check(record.failure != Outcome.NOT_WRITTEN, "Record %d was not written, and is at %s", record.id, entry);
        world.check(
                record.record.topic().equals(entry.log().name().topic())
                        && (partition == null || partition == entry.log().name().partition()),
                "Record %d has strayed to %s",
                record.id,
                entry);
    }

    private void checkNoneLost(Set<Integer> delivered, Set<Integer> aside, BitFlips flips) {
        for (Sent record : sent) {
            if (record.accepted && !delivered.contains(record.id) && !aside.contains(record.id)) {
                world.check(flips.mayHaveCost(record.id), "Record %d was accepted, and is lost", record.id);
                world.check(seen.contains("DAMAGE_REPORTED"), "Record %d is lost to damage, in silence", record.id);
                seen.add("LOST_TO_DAMAGE");
            }
        }
    }

    private void checkSetAside(ProducerRecord<byte[], byte[]> kept) {
        Sent record = sent.get(idOf(kept));
        ByteBuffer value = ByteBuffer.wrap(kept.value());
        boolean refusable = Payload.isInvalid(value)
                || value.remaining() > Workload.LARGEST_GOOD_BYTES
                || world.injected().contains(Fault.BATCH_REFUSED);
        world.check(
                refusable && record.failure != Outcome.NOT_WRITTEN, "Record %d is set aside without cause", record.id);
        world.check(
                Payload.isIntact(value) && Arrays.equals(kept.key(), record.record.key()),
                "Record %d has changed",
                record.id);
        seen.add("SET_ASIDE");
    }

    private void checkDuplicates(Set<Integer> duplicates, boolean provable) {
        for (String topic : cluster.topicNames()) {
            long found = duplicates.stream()
                    .filter(id -> sent.get(id).record.topic().equals(topic))
                    .count();
            long reported = reportedDuplicates.getOrDefault(topic, 0L);
            world.check(found <= reported, "Topic %s has %d duplicates, and %d were reported", topic, found, reported);
            world.check(
                    reported == 0 || !provable,
                    "%d records of %s were sent again for want of a proof that was there",
                    reported,
                    topic);
            seen.add(found > 0 ? "DUPLICATES_REPORTED" : provable ? "PROVABLY_ONCE" : "ONCE");
        }
    }
}
