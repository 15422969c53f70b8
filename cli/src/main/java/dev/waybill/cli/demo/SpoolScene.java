package dev.waybill.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.Main;
import dev.waybill.cli.shell.Output;
import dev.waybill.internal.spool.SpoolFolder;
import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Records outlast an outage and a {@code kill -9} of their writer, which is a real {@code waybill produce --spool}. */
final class SpoolScene {
    private static final String TOPIC = "orders";
    private static final int RECORDS = 10_000;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final long POLL_MS = 100;

    private final Sandbox kafka;
    private final Narration narration;
    private final Path spool;

    private SpoolScene(Sandbox kafka, Narration narration, Path spool) {
        this.kafka = kafka;
        this.narration = narration;
        this.spool = spool;
    }

    /** The sandbox has one broker. */
    static void run(Sandbox kafka, Output out) throws IOException, InterruptedException {
        // Among the sandbox's own files, which are removed however this process ends.
        Path spool = kafka.logFile(1).resolveSibling("spool");
        SpoolScene scene = new SpoolScene(kafka, new Narration(out), spool);
        kafka.createTopic(TOPIC, 1, 1);
        scene.writeDuringAnOutageAndDie();
        scene.startBothAgain();
        scene.readBack();
    }

    private void writeDuringAnOutageAndDie() throws IOException, InterruptedException {
        narration.step("Kafka is down, and a writer with a spool goes on");
        narration.act("stopping Kafka");
        kafka.stop(1);
        Process writer = startWriter();
        try {
            Writer lines = writer.outputWriter(UTF_8);
            for (String order : orders()) {
                lines.write(order + "\n");
            }
            lines.flush();
            awaitOnDisk(RECORDS, writer);
            narration.step("The writer dies without warning");
            narration.act("kill -9 " + writer.pid());
        } finally {
            writer.destroyForcibly().waitFor();
        }
        SpoolFolder.Status left = SpoolFolder.status(spool);
        narration.show(
                "spool",
                left.spool().records() + " records on disk, "
                        + (left.owner().isEmpty() ? "and no owner" : "still owned"));
    }

    private void startBothAgain() throws IOException, InterruptedException {
        narration.step("Both start again");
        narration.act("starting Kafka");
        kafka.start(1);
        Process writer = startWriter();
        try {
            awaitOnDisk(0, writer);
            writer.getOutputStream().close();
            narration.show("writer", String.valueOf(writer.inputReader(UTF_8).readLine()));
            writer.waitFor();
        } finally {
            writer.destroyForcibly();
        }
    }

    private void readBack() {
        List<String> stored = kafka.read(TOPIC).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
        long distinct = stored.stream().distinct().count();
        narration.show(
                "consumer",
                "reads %d records: %d lost, %d duplicated"
                        .formatted(stored.size(), RECORDS - distinct, stored.size() - distinct));
        if (!stored.equals(orders())) {
            throw new IllegalStateException("the topic should hold each record once, in the order of writing");
        }
        narration.show("consumer", "finds them in order, from " + stored.get(0) + " to " + stored.get(RECORDS - 1));
    }

    private static List<String> orders() {
        return IntStream.rangeClosed(1, RECORDS)
                .mapToObj(number -> "order-" + number)
                .toList();
    }

    private Process startWriter() throws IOException {
        narration.act("starting 'waybill produce --topic " + TOPIC + " --spool DIR'");
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(
                List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(
                List.of("produce", "-b", kafka.bootstrapServers(), "--topic", TOPIC, "--spool", spool.toString()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors().toFile());
        // The user's own cluster and login have no place here.
        builder.environment().remove("WAYBILL_PROFILE");
        return builder.start();
    }

    private Path errors() {
        return spool.resolveSibling("writer.log");
    }

    private void awaitOnDisk(long records, Process writer) throws IOException, InterruptedException {
        long startNs = System.nanoTime();
        while (!holds(records)) {
            if (!writer.isAlive() || System.nanoTime() - startNs > PATIENCE.toNanos()) {
                throw new IllegalStateException("the spool should hold " + records + " records. The writer said: "
                        + Files.readString(errors()));
            }
            Thread.sleep(POLL_MS);
        }
        narration.show("spool", records + " records on disk");
    }

    private boolean holds(long records) {
        try {
            return SpoolFolder.status(spool).spool().records() == records;
        } catch (IOException notMadeYet) {
            return false;
        }
    }
}
