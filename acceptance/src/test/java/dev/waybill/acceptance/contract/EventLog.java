package dev.waybill.acceptance.contract;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** What a test's plug-ins saw, in order. It reaches them as a configuration value. */
final class EventLog {
    static final String KEY = "test.events";

    private final List<String> entries = new CopyOnWriteArrayList<>();

    static EventLog in(Map<String, ?> config) {
        return (EventLog) config.get(KEY);
    }

    void note(String entry) {
        entries.add(entry);
    }

    List<String> entries() {
        return List.copyOf(entries);
    }

    List<String> entries(String containing) {
        return entries.stream().filter(entry -> entry.contains(containing)).toList();
    }
}
