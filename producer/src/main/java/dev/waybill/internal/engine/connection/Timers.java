package dev.waybill.internal.engine.connection;

import dev.waybill.internal.support.Nanos;
import java.util.Comparator;
import java.util.TreeSet;

/**
 * The engine's time, and when it next needs a turn. The few things that are looked at on every pass, such as
 * connections, ask {@link #reached} each time. The many, such as partitions, set a {@link Timer} and cost nothing
 * until it fires.
 */
public final class Timers {
    /** When thousands of partitions are due together, the sockets get a turn after this many. */
    private static final int MOST_FIRED_PER_TURN = 256;

    private final TreeSet<Timer> scheduled =
            new TreeSet<>(Comparator.<Timer>comparingLong(timer -> timer.dueNs).thenComparingLong(timer -> timer.id));
    private long timersMade;
    private int firedThisTurn;
    private long nowNs;
    private long wakeNs = Nanos.NEVER;

    public long now() {
        return nowNs;
    }

    public void setTime(long nowNs) {
        this.nowNs = nowNs;
        firedThisTurn = 0;
    }

    /** Whether that time has come. If not, there will be another pass when it does. */
    public boolean reached(long timeNs) {
        if (nowNs >= timeNs) {
            return true;
        }
        wakeNs = Math.min(wakeNs, timeNs);
        return false;
    }

    /** Asks for another pass at once, because a part that has had its turn has new work. */
    public void again() {
        wakeNs = nowNs;
    }

    public Timer timer(Runnable action) {
        return new Timer(action);
    }

    /** Starts a pass: forgets what the last one waited for, and fires the timers that are due. */
    public void beginPass() {
        wakeNs = Nanos.NEVER;
        while (!scheduled.isEmpty() && scheduled.first().dueNs <= nowNs && firedThisTurn < MOST_FIRED_PER_TURN) {
            firedThisTurn++;
            Timer due = scheduled.first();
            scheduled.remove(due);
            due.dueNs = Nanos.NEVER;
            due.action.run();
        }
    }

    /** When the next pass is needed, or {@link Nanos#NEVER}. */
    public long nextNs() {
        long timerNs = scheduled.isEmpty() ? Nanos.NEVER : scheduled.first().dueNs;
        return Math.min(wakeNs, firedThisTurn < MOST_FIRED_PER_TURN ? timerNs : Math.max(timerNs, nowNs + 1));
    }

    /** An action that is run once for each time it is set. It is never cancelled, so it must check what is due. */
    public final class Timer {
        private final long id = timersMade++;
        private final Runnable action;
        private long dueNs = Nanos.NEVER;

        private Timer(Runnable action) {
            this.action = action;
        }

        /** Makes it fire as soon as the sockets have had a turn. Time stands still until then. */
        public void fireNextTurn() {
            fireBy(nowNs + 1);
        }

        /** Makes it fire no later than this. */
        public void fireBy(long timeNs) {
            if (timeNs < dueNs) {
                scheduled.remove(this);
                dueNs = timeNs;
                scheduled.add(this);
            }
        }
    }
}
