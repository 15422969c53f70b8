package dev.waybill.cli.check;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a check found.
 *
 * @param accepted whether a write to any partition would be accepted now; without a topic, whether every broker answers
 * @param minInSync the topic's {@code min.insync.replicas}, if it could be read
 * @param advice what to change, most urgent first
 */
record Report(
        boolean accepted,
        @Nullable String topic,
        Acks acks,
        @Nullable Integer minInSync,
        List<Step> steps,
        List<Partition> partitions,
        List<String> advice) {

    /** One test on the way to the topic. */
    record Step(String name, boolean ok, String detail) {}

    /**
     * How one partition stands.
     *
     * @param leader its broker's id, if it has a leader
     * @param copies the brokers sure to hold an acknowledged record; null if the topic's settings cannot be read
     * @param canFail the in-sync brokers that can fail before writes stop; null likewise
     * @param refusal why a write would fail now, if it would
     */
    record Partition(
            int id,
            @Nullable Integer leader,
            int replicas,
            int inSync,
            @Nullable Integer copies,
            @Nullable Integer canFail,
            @Nullable String refusal) {}
}
