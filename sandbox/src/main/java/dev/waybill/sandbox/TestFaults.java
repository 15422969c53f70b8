package dev.waybill.sandbox;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The faults that one test has made. They are told apart by thread, because tests may share a sandbox and overlap. */
final class TestFaults {
    private static final ThreadLocal<TestFaults> CURRENT = new InheritableThreadLocal<>();

    private final Queue<Fault> made = new ConcurrentLinkedQueue<>();

    private TestFaults() {}

    /** Collects from this thread, and from those that it starts. */
    static TestFaults begin() {
        TestFaults faults = new TestFaults();
        CURRENT.set(faults);
        return faults;
    }

    static void note(Fault fault) {
        TestFaults current = CURRENT.get();
        if (current != null) {
            current.made.add(fault);
        }
    }

    /** Releases them all, and describes each that should have struck and did not. */
    List<String> end() {
        CURRENT.remove();
        made.forEach(Fault::release);
        return made.stream().flatMap(fault -> fault.miss().stream()).toList();
    }
}
