package dev.waybill.internal.support;

import org.jetbrains.lincheck.Lincheck;

/** Runs a scenario many times under Lincheck, which chooses another interleaving of its threads for each. */
public final class Interleavings {
    private static final int RUNS = Integer.getInteger("interleavings", 500);

    private Interleavings() {}

    public static void explore(Runnable scenario) {
        Lincheck.runConcurrentTest(RUNS, scenario);
    }

    /** Runs each task on a thread of its own, and waits for them all. */
    public static void race(Runnable... tasks) {
        Thread[] threads = new Thread[tasks.length];
        // Lincheck does not see a thread that is made or started through a method reference.
        for (int i = 0; i < tasks.length; i++) {
            threads[i] = new Thread(tasks[i]);
            threads[i].start();
        }
        for (Thread thread : threads) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    /** An assertion that costs the explorer few steps. */
    public static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
