package dev.waybill.simulation.spool;

import dev.waybill.simulation.world.World;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/** The hazards of one run, and which of them have happened. */
final class Hazards {
    private final World world;
    private final Set<Hazard> enabled = EnumSet.noneOf(Hazard.class);
    private final Set<Hazard> happened = EnumSet.noneOf(Hazard.class);

    /** Enables a few of the seed's choosing, and {@code certain} ones. */
    Hazards(World world, Set<Hazard> certain) {
        this.world = world;
        int rarity = world.random().pick(2, 2, 3, 6);
        Stream.of(Hazard.values())
                .filter(unused -> world.random().oneIn(rarity))
                .forEach(enabled::add);
        enabled.addAll(certain);
    }

    boolean isEnabled(Hazard hazard) {
        return enabled.contains(hazard) && !world.faultsHaveStopped();
    }

    /** Whether it happens now, as it does once in so many times. */
    boolean strikes(Hazard hazard, int times) {
        boolean strikes = isEnabled(hazard) && world.random().oneIn(times);
        if (strikes) {
            note(hazard);
        }
        return strikes;
    }

    void note(Hazard hazard) {
        happened.add(hazard);
        world.trace("! %s", hazard);
    }

    Set<Hazard> happened() {
        return happened;
    }

    @Override
    public String toString() {
        return enabled.toString();
    }
}
