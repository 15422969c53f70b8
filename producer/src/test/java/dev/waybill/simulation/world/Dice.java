package dev.waybill.simulation.world;

import java.util.List;
import java.util.SplittableRandom;

/** The only source of chance in a run, so that a seed decides everything. */
public final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    public long seed() {
        return random.nextLong();
    }

    public boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    /** A number from {@code min} to {@code max}, both included. */
    public int between(int min, int max) {
        return random.nextInt(min, max + 1);
    }

    /** A span of at most {@code maxMs} in nanoseconds, where short ones are as likely as long ones. */
    public long spanNs(long maxMs) {
        return random.nextLong(1 + ((maxMs * World.MS) >> random.nextInt(7)));
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public int pick(int... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
