package dev.waybill.cli.produce.send;

import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.cli.produce.report.Summary.Unread;
import dev.waybill.cli.shell.Text;
import dev.waybill.cli.shell.UsageException;
import java.io.EOFException;
import java.io.IOException;
import java.util.Optional;

/** The loop of a load: hands each entry of the input to a delivery, until the input ends or something stops it. */
public final class Loader {
    private final Input input;
    private final Delivery delivery;
    private final RateLimiter rateLimiter;
    private final Stop stop;
    private final OutcomeCounter outcomes;
    private long taken;

    /** A {@code rate} of 0 records a second means no limit. */
    public Loader(Input input, Delivery delivery, double rate, Stop stop, OutcomeCounter outcomes) {
        this.input = input;
        this.delivery = delivery;
        this.rateLimiter = new RateLimiter(rate, stop);
        this.stop = stop;
        this.outcomes = outcomes;
    }

    /**
     * Reads at most {@code most} entries, and then treats the input as ended.
     * Runs until each line that was read has its verdict, and says where reading stopped if that was before the end.
     *
     * @throws UsageException only if no line has been counted
     */
    public Optional<Unread> run(long most) {
        boolean ended = false;
        try {
            delivery.begin(input);
            input.startSending();
            ended = deliverAll(most);
        } catch (IOException | RuntimeException | VirtualMachineError | LinkageError e) {
            if (e instanceof UsageException usage && taken == 0) {
                throw usage;
            }
            note(e);
        }
        delivery.finish(ended);
        outcomes.startRejects();
        return ended ? Optional.empty() : Optional.of(new Unread(input.nextId(), stop.reason()));
    }

    private boolean deliverAll(long most) throws IOException {
        Entry entry = new Entry();
        while (!stop.isHalted()) {
            if (taken == most || !input.next(entry)) {
                return true;
            }
            String problem = entry.problem;
            if (problem == null) {
                rateLimiter.acquire();
                delivery.send(entry);
            } else {
                delivery.refuse(entry, problem);
            }
            if (taken++ == 0) {
                outcomes.startRejects();
            }
        }
        return false;
    }

    private void note(Throwable problem) {
        if (problem instanceof Stop.Reached) {
            return;
        }
        String source = input.sourceName(input.nextId());
        if (problem instanceof EOFException) {
            outcomes.error("cannot read " + source + ": it is truncated");
        } else if (problem instanceof IOException || problem instanceof UsageException) {
            outcomes.error("cannot read " + source + ": " + Text.describe(problem));
        } else if (problem instanceof OutOfMemoryError) {
            outcomes.error("out of memory, perhaps for a very long line; raise -Xmx in JAVA_OPTS");
        } else {
            outcomes.error(problem instanceof Error ? problem.toString() : Text.describe(problem));
        }
        stop.halt("of that error");
    }
}
