package dev.waybill.simulation.world;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** What every part of one run shares: a virtual clock with its events, the random numbers, the faults and the trace. */
@SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
public final class World {
    public static final long MS = 1_000_000;

    private static final long HORIZON_NS = 3_600_000 * MS;
    private static final int MOST_EVENTS = 1_000_000;

    private record Event(long atNs, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return atNs != other.atNs ? Long.compare(atNs, other.atNs) : Long.compare(order, other.order);
        }
    }

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final SeededRandom random;
    private final Map<Fault, Integer> odds = new EnumMap<>(Fault.class);
    private final Set<Fault> injected = EnumSet.noneOf(Fault.class);
    private final Consumer<String> trace;
    private long nowNs;
    private long scheduled;
    private boolean faultsStopped;
    private Violation violation;

    /** Starts a run with a few faults of the seed's choosing, and {@code certain} ones. The trace may be null. */
    public World(long seed, Set<Fault> certain, Consumer<String> trace) {
        this.random = new SeededRandom(seed);
        this.trace = trace;
        int rarity = certain.isEmpty() ? random.pick(2, 4, 4, 8, 8, 16, 64) : 32;
        for (Fault fault : Fault.values()) {
            // A run that ends the producer early shows little else.
            boolean fatal = fault == Fault.FATAL_ERROR || fault == Fault.RIVAL_PRODUCER;
            if (certain.contains(fault)) {
                odds.put(fault, random.pick(3, 6));
            } else if (random.oneIn(fatal ? 3 * rarity : rarity)) {
                odds.put(fault, random.pick(3, 6, 12, 30));
            }
        }
    }

    public SeededRandom random() {
        return random;
    }

    /** The time since the run began. */
    public long nowNs() {
        return nowNs;
    }

    public void after(long delayNs, Runnable action) {
        events.add(new Event(nowNs + delayNs, scheduled++, action));
    }

    /** Jumps from event to event until the condition holds or the time is up. */
    public void runUntil(BooleanSupplier condition, long timeoutNs) {
        long deadlineNs = nowNs + timeoutNs;
        while (!condition.getAsBoolean()) {
            boolean timeIsUp = events.isEmpty() || events.peek().atNs > deadlineNs;
            // An event that waits in its turn, as a sync does, may have taken the time past the deadline.
            nowNs = Math.max(nowNs, timeIsUp ? deadlineNs : events.peek().atNs);
            check(nowNs < HORIZON_NS, "A call never returns");
            if (timeIsUp) {
                return;
            }
            runNext();
        }
    }

    public void pause(long durationNs) {
        runUntil(() -> false, durationNs);
    }

    /** Runs every event that is left, so that nothing is still on its way. */
    public void runOut() {
        while (!events.isEmpty()) {
            nowNs = events.peek().atNs;
            runNext();
        }
    }

    private void runNext() {
        events.remove().action.run();
        check(scheduled < MOST_EVENTS, "The producer is busy and gets nowhere");
    }

    /** Keeps these faults out of the run. */
    public void disable(Set<Fault> faults) {
        odds.keySet().removeAll(faults);
    }

    public Set<Fault> enabledFaults() {
        return odds.keySet();
    }

    /** Whether this fault happens now. */
    public boolean injects(Fault fault) {
        Integer oneIn = odds.get(fault);
        if (faultsStopped || oneIn == null || !random.oneIn(oneIn)) {
            return false;
        }
        noteInjected(fault);
        return true;
    }

    /** Notes that a fault happens. */
    public void noteInjected(Fault fault) {
        injected.add(fault);
        trace("! %s", fault);
    }

    /** The faults that have happened so far. */
    public Set<Fault> injected() {
        return injected;
    }

    public void stopFaults() {
        if (!faultsStopped) {
            faultsStopped = true;
            trace("faults stop");
        }
    }

    public boolean faultsHaveStopped() {
        return faultsStopped;
    }

    public boolean isTracing() {
        return trace != null;
    }

    public void trace(String format, Object... arguments) {
        if (trace != null) {
            trace.accept(String.format(Locale.ROOT, "%10.3f  ", nowNs / (double) MS) + format.formatted(arguments));
        }
    }

    /** Fails the run unless {@code holds}, even if the producer catches what is thrown, as it does from callbacks. */
    public void check(boolean holds, String format, Object... arguments) {
        if (!holds && violation == null) {
            violation = new Violation(format.formatted(arguments));
        }
        if (violation != null) {
            throw violation;
        }
    }
}
