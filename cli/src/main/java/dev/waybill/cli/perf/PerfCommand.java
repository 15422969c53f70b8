package dev.waybill.cli.perf;

import static dev.waybill.cli.perf.Usage.require;

import dev.waybill.WaybillProducer;
import dev.waybill.cli.client.ProducerSettings;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Subcommand;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Sends made-up records at a given rate and reports throughput and latency. */
@Command(
        name = "perf",
        header = "Measure throughput and latency, with the flags of kafka-producer-perf-test.sh.",
        description = "%nLatency runs from when a record was due to its acknowledgement, so a producer that falls"
                + " behind --throughput shows it. Failed records are counted and set the exit status.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  waybill perf -b localhost:9092 -t load --num-records 5000000 --record-size 100 --throughput -1",
            "  waybill perf -b localhost:9092 -t load --num-records 300000 --record-size 1000 \\",
            "      --throughput 10000 --warmup-records 50000 -X acks=1 compression.type=lz4"
        })
public final class PerfCommand extends Subcommand {
    /** After a signal, what was sent has this long to be acknowledged. A second signal ends the wait. */
    private static final Duration DRAIN = Duration.ofSeconds(10);

    @Option(
            names = {"-t", "--topic"},
            required = true,
            paramLabel = "TOPIC",
            description = "The topic to write to.")
    private String topic = "";

    @Option(names = "--num-records", required = true, paramLabel = "N", description = "How many records to send.")
    private long records;

    @Option(
            names = "--throughput",
            required = true,
            paramLabel = "N",
            description = "Records per second, or -1 for as many as possible.")
    private double throughput;

    @Mixin
    private RecordOptions recordOptions = new RecordOptions();

    @Mixin
    private ProducerOptions producerOptions = new ProducerOptions();

    @Option(
            names = "--warmup-records",
            paramLabel = "N",
            description = "Add a steady-state line that leaves out the first N records.")
    private long warmup;

    @Option(
            names = "--reporting-interval",
            paramLabel = "MS",
            description = "The time between progress lines. Default: ${DEFAULT-VALUE}.")
    private long intervalMs = 5000;

    @Option(names = "--print-metrics", description = "Print the producer's metrics at the end.")
    private boolean printMetrics;

    @Override
    public int run(Shell shell) throws InterruptedException {
        validate();
        Records source = recordOptions.records(topic);
        PerfStats stats = new PerfStats(warmup);
        Map<String, String> settings = producerOptions.settings(shell);
        WaybillProducer<byte[], byte[]> producer = ProducerSettings.newProducer(settings);
        Load load = new Load(producer, source, new Schedule(records, throughput), stats);
        shell.interrupts().listen(() -> load.stop(shell.interrupts().repeated() ? Duration.ZERO : DRAIN));
        Monitor monitor = new Monitor(shell, stats, producer::health, records, Duration.ofMillis(intervalMs));
        Map<String, Object> metrics;
        try {
            monitor.start();
            load.run(producerOptions.transactionLength(settings));
            metrics = printMetrics ? Results.snapshot(producer.metrics()) : Map.of();
        } finally {
            monitor.stop();
            producer.close(Duration.ZERO);
        }
        Results results = new Results(stats, records, ProducerSettings.isUnacknowledged(settings));
        results.print(shell);
        Results.printMetrics(metrics, shell.out());
        return shell.interrupts().exitStatus(results.exitStatus());
    }

    private void validate() {
        require(records > 0, "--num-records must be at least 1");
        require(throughput > 0 || throughput == -1, "--throughput must be above 0, or -1 for no limit");
        require(warmup >= 0 && warmup < records, "--warmup-records must be from 0 to below --num-records");
        require(intervalMs > 0, "--reporting-interval must be at least 1");
    }
}
