package dev.waybill.cli.shell;

import java.util.ArrayList;
import java.util.List;
import org.jline.utils.Signals;

/**
 * SIGINT and SIGTERM. They end the process as usual until a command listens; from then on the command decides when
 * to stop, and returns {@link #exitStatus}.
 */
public final class Interrupts {
    private final boolean ofProcess;
    private final List<Runnable> listeners = new ArrayList<>();
    private volatile int exitStatus;
    private volatile int count;

    private Interrupts(boolean ofProcess) {
        this.ofProcess = ofProcess;
    }

    static Interrupts ofProcess() {
        return new Interrupts(true);
    }

    /** Interrupts that come only from {@link #raise}, for a command that runs inside another program. */
    public static Interrupts manual() {
        return new Interrupts(false);
    }

    /** Runs {@code listener} at each signal, on the signal's thread; at once too, if one has already come. */
    public void listen(Runnable listener) {
        boolean missed;
        synchronized (this) {
            if (ofProcess && listeners.isEmpty()) {
                Signals.register("INT", () -> raise(ExitStatus.INTERRUPTED));
                Signals.register("TERM", () -> raise(ExitStatus.TERMINATED));
            }
            listeners.add(listener);
            missed = raised();
        }
        if (missed) {
            listener.run();
        }
    }

    /** Acts as the signal whose {@link ExitStatus} is given. */
    public void raise(int status) {
        List<Runnable> toTell;
        synchronized (this) {
            int earlier = count;
            if (earlier == 0) {
                exitStatus = status;
            }
            count = earlier + 1;
            toTell = List.copyOf(listeners);
        }
        toTell.forEach(Runnable::run);
    }

    /** Whether a signal has come. */
    public boolean raised() {
        return count > 0;
    }

    /** Whether a second signal has come, which means: stop without waiting. */
    public boolean repeated() {
        return count > 1;
    }

    /** 130 or 143 for the first signal, or {@code otherwise} if none has come. */
    public int exitStatus(int otherwise) {
        return raised() ? exitStatus : otherwise;
    }
}
