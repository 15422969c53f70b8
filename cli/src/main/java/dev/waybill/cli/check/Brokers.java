package dev.waybill.cli.check;

import java.util.Map;
import java.util.Set;

/**
 * The cluster's brokers as seen from here.
 *
 * @param listed how many the cluster lists
 * @param answering the ids of those that answered at their advertised address
 * @param settings one broker's settings; empty without the right to read them
 */
record Brokers(int listed, Set<Integer> answering, Map<String, String> settings) {
    static final Brokers NONE = new Brokers(0, Set.of(), Map.of());

    boolean allAnswer() {
        return answering.size() == listed;
    }
}
