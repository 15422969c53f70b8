package dev.waybill.internal.engine.produce;

import dev.waybill.internal.engine.connection.Timers;
import dev.waybill.internal.model.Settings;

/**
 * How many connections to one broker are worth having. Another helps only if records pile up because the broker is busy
 * with the ones that it has, so that is what this measures. A long round trip alone is no reason: requests share it.
 */
final class ConnectionDemand {
    /** Another is wanted above this share of the time in service, and one fewer if the rest would be below half of it. */
    private static final int BUSY_PERCENT = 70;

    /** Load comes in bursts, and a connection may cost a TLS handshake and a login. */
    private static final int KEPT_PERIODS = 50;

    /** How long the broker is left alone after a throttle or a failed connection. */
    private static final int RESTRAINED_PERIODS = 150;

    private final int most;
    private final long periodNs;
    private int wanted = 1;
    private long periodStartNs;
    private long busyNs;
    private long divisibleNs;
    private long keepUntilNs;
    private long restrainedUntilNs;

    ConnectionDemand(Settings.Connections settings) {
        this.most = settings.mostPerBroker();
        this.periodNs = settings.demandPeriodNs();
    }

    int wanted() {
        return wanted;
    }

    /**
     * Counts the service of a request under load, with {@code inUse} connections sharing the work. One that is not
     * {@code divisible} is a reason to keep its connection, but not to open another.
     */
    void served(long serviceNs, boolean divisible, long nowNs, int inUse) {
        busyNs += serviceNs;
        divisibleNs += divisible ? serviceNs : 0;
        if (nowNs - periodStartNs < periodNs) {
            return;
        }
        long percent = 100 * busyNs / (nowNs - periodStartNs);
        long divisiblePercent = 100 * divisibleNs / (nowNs - periodStartNs);
        if (divisiblePercent > (long) BUSY_PERCENT * inUse && nowNs >= restrainedUntilNs) {
            wanted = Math.min(most, inUse + 1);
        }
        if (2 * percent > (long) BUSY_PERCENT * (wanted - 1)) {
            keepUntilNs = nowNs + KEPT_PERIODS * periodNs;
        }
        periodStartNs = nowNs;
        busyNs = 0;
        divisibleNs = 0;
    }

    /** Gives up a connection that has not been needed for a while. */
    void review(Timers timers) {
        if (wanted > 1 && timers.reached(keepUntilNs)) {
            wanted--;
            keepUntilNs = timers.now() + 2 * periodNs;
            timers.again();
        }
    }

    /** The broker is refusing connections or throttling, and more of them would only make that worse. */
    void restrain(long nowNs) {
        wanted = 1;
        restrainedUntilNs = nowNs + RESTRAINED_PERIODS * periodNs;
    }
}
