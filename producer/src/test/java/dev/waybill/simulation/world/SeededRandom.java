package dev.waybill.simulation.world;

import java.util.List;
import java.util.SplittableRandom;

/** The only source of chance in a run, so that a seed decides everything. */
public final class SeededRandom {
    private final SplittableRandom source;

    SeededRandom(long seed) {
        source = new SplittableRandom(seed);
    }

    public long seed() {
        return source.nextLong();
    }

    public boolean oneIn(int times) {
        return source.nextInt(times) == 0;
    }

    /** A number from {@code min} to {@code max}, both included. */
    public int between(int min, int max) {
        return source.nextInt(min, max + 1);
    }

    /** A span of at most {@code maxMs} in nanoseconds, where short ones are as likely as long ones. */
    public long spanNs(long maxMs) {
        return source.nextLong(1 + ((maxMs * World.MS) >> source.nextInt(7)));
    }

    public <T> T pick(List<T> choices) {
        return choices.get(source.nextInt(choices.size()));
    }

    public int pick(int... choices) {
        return choices[source.nextInt(choices.length)];
    }
}
