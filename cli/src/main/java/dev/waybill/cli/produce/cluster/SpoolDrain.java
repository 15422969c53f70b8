package dev.waybill.cli.produce.cluster;

import dev.waybill.WaybillProducer;
import dev.waybill.cli.produce.report.SpoolOutcome;
import dev.waybill.cli.shell.Shell;
import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.SpoolStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** The end of a run with a spool: waits while records reach Kafka, closes the producer, and counts. */
public final class SpoolDrain {
    private static final Duration TICK = Duration.ofMillis(200);

    private final Connection connection;
    private final Path folder;
    private final Shell shell;
    private FlushReport total = new FlushReport(0, 0, 0, 0);

    /** The connection's producer owns the spool in {@code folder}, and has made no report yet. */
    public SpoolDrain(Connection connection, Path folder, Shell shell) {
        this.connection = connection;
        this.folder = folder;
        this.shell = shell;
    }

    /** Waits until the spool is empty, a signal comes, or no record has left it for as long as {@code patience}. */
    public SpoolOutcome run(Duration patience) {
        WaybillProducer<byte[], byte[]> producer = connection.producer();
        StallReporter stalls = connection.stalls(shell.err());
        long movedNs = System.nanoTime();
        do {
            if (add(producer.drain(TICK))) {
                movedNs = System.nanoTime();
            }
            stalls.check(System.nanoTime());
            shell.err().status(total.written() + " written, " + total.pending() + " still on disk");
        } while (total.pending() > 0
                && !shell.interrupts().raised()
                && System.nanoTime() - movedNs < patience.toNanos());
        shell.err().status("");

        // A closed producer waits for nothing, so it cannot say what for.
        Optional<String> waitingFor =
                topics().flatMap(topic -> topic.waitingFor().stream()).findFirst();
        connection.close();
        add(producer.drain(Duration.ZERO));
        return count(producer.flush(Duration.ZERO), total.pending() > 0 ? waitingFor : Optional.empty());
    }

    /** Returns whether any record has left the spool. */
    private boolean add(FlushReport report) {
        total = new FlushReport(
                total.written() + report.written(),
                total.notWritten() + report.notWritten(),
                total.unknown() + report.unknown(),
                report.pending());
        return report.written() + report.notWritten() + report.unknown() > 0;
    }

    /** A drain's report includes the records that never reached the disk, and {@code accepting} says how many. */
    private SpoolOutcome count(FlushReport accepting, Optional<String> waitingFor) {
        long setAside = total.notWritten() - accepting.notWritten();
        long lost = total.unknown() - accepting.unknown();
        long held = total.written() + setAside + lost + total.pending();
        return new SpoolOutcome(
                folder,
                Math.max(0, held - accepting.written()),
                total.written(),
                topics().mapToLong(SpoolStatus.Topic::possiblyDuplicated).sum(),
                setAside,
                topics().mapToLong(SpoolStatus.Topic::setAside).sum() - setAside,
                lost,
                status().damagedBytes(),
                total.pending(),
                waitingFor);
    }

    private Stream<SpoolStatus.Topic> topics() {
        return status().topics().stream();
    }

    private SpoolStatus status() {
        return connection.producer().health().spool().orElseThrow();
    }
}
