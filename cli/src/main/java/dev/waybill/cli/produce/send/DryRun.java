package dev.waybill.cli.produce.send;

import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.produce.report.Cause;
import dev.waybill.cli.produce.report.Envelopes;
import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.cli.shell.Output;

/** {@code --dry-run}: prints each record as an envelope, and sends nothing. */
public final class DryRun implements Delivery {
    private final Output out;
    private final OutcomeCounter outcomes;
    private final Stop stop;

    /** The counter's "written" counts the records that would be sent. */
    public DryRun(Output out, OutcomeCounter outcomes, Stop stop) {
        this.out = out;
        this.outcomes = outcomes;
        this.stop = stop;
    }

    @Override
    public void send(Entry entry) {
        out.println(Envelopes.toJson(entry));
        outcomes.written(1);
        if (out.isBroken()) {
            stop.halt("the output was closed");
        }
    }

    @Override
    public void refuse(Entry entry, String problem) {
        outcomes.reject(entry, Cause.local(problem));
    }

    @Override
    public void finish(boolean inputEnded) {}
}
