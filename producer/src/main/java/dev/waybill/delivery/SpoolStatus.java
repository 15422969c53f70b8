package dev.waybill.delivery;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A snapshot of a spool.
 *
 * @param diskBytes what its files take, which {@code waybill.spool.max.bytes} limits
 * @param full whether new records must wait for room
 * @param damagedBytes what has been found damaged, and is kept for inspection until someone deletes it
 * @param topics every topic that it holds records of, or has held in this run, by name
 */
public record SpoolStatus(long diskBytes, boolean full, long damagedBytes, List<Topic> topics) {
    /** Copies the list, so that the snapshot cannot change. */
    public SpoolStatus {
        topics = List.copyOf(topics);
    }

    /** The records of all topics that wait to be delivered. */
    public long records() {
        return topics.stream().mapToLong(Topic::records).sum();
    }

    /**
     * One topic's part of a spool.
     *
     * @param records those that wait to be delivered
     * @param bytes about what they take on disk
     * @param oldestAge the time since the oldest of them was accepted, or zero if there is none
     * @param waitingFor what holds them up, in words for a person; empty while they move
     * @param setAside the records that were refused for good, and are kept until someone removes them
     * @param delivered the records that this producer has delivered
     * @param possiblyDuplicated the records that this producer has sent again without proof that Kafka lacked them
     */
    public record Topic(
            String name,
            long records,
            long bytes,
            Duration oldestAge,
            Optional<String> waitingFor,
            long setAside,
            long delivered,
            long possiblyDuplicated) {}
}
