package dev.waybill.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;

/** Runs one {@link SpoolingService} after another on one spool, and holds the topic against what they all were told. */
public final class SpoolingProcesses implements AutoCloseable {
    private static final Pattern VERDICT = Pattern.compile("(?m)^(accepted|failed) (\\d+) ?(\\w*)\n");

    private final Path folder;
    private final Map<String, Object> settings;
    private final List<Process> runs = new ArrayList<>();

    /** The spool, the output of each run and the only file of host names that they know go into {@code folder}. */
    public SpoolingProcesses(Path folder, Map<String, Object> settings) throws IOException {
        this.folder = folder;
        this.settings = new HashMap<>(settings);
        this.settings.put("waybill.spool.dir", spool());
        resolve("localhost");
    }

    public Path spool() {
        return folder.resolve("spool");
    }

    /** Makes this name stand for the loopback address. No run ever asks a name server. */
    public void resolve(String host) throws IOException {
        Files.writeString(
                folder.resolve("hosts"),
                "127.0.0.1 " + host + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    /** Starts the next run, and returns as it is about to open the spool. */
    public void start(String... moreSettings) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(ChildJvm.java().toString(), "-XX:+UseG1GC", "-Xmx64m", "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(List.of(
                "-Djdk.net.hosts.file=" + folder.resolve("hosts"), "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(SpoolingService.class.getName(), Integer.toString(runs.size())));
        settings.forEach((key, value) -> command.add(key + "=" + value));
        command.addAll(List.of(moreSettings));
        runs.add(new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log(runs.size()).toFile())
                .start());
        awaitOutput("opening\n");
    }

    /** Sends records whose timestamps lie this far back, and waits for their verdicts. */
    public void send(String topic, int count, Duration age) throws IOException {
        call("send " + topic + " " + count + " " + age);
    }

    /** Has the run send until it is killed. */
    public void stream(String topic, int perMillisecond) throws IOException {
        tell("stream " + topic + " " + perMillisecond);
    }

    /** Waits until the spool is empty, and returns how many records this run has reported as possibly duplicated. */
    public long drain() throws IOException {
        call("drain");
        Matcher report =
                Pattern.compile("(?s).*drained: 0 pending, (\\d+) possibly").matcher(output());
        assertThat(report.find()).as(this::lastOutput).isTrue();
        return Long.parseLong(report.group(1));
    }

    /** Ends the run as {@code kill -9} does. It must not have ended by itself. */
    public void kill() {
        assertThat(current().isAlive()).as(this::lastOutput).isTrue();
        current().destroyForcibly().onExit().join();
    }

    /** Waits until the run has printed or logged this. */
    public void awaitOutput(String text) {
        awaitThat(() -> output().contains(text));
    }

    /** What the run has printed and logged. */
    public String output() {
        return output(runs.size() - 1);
    }

    /** How many runs there have been. */
    public int runs() {
        return runs.size();
    }

    /**
     * Asserts that the topics together hold every accepted record and none that was refused, that each key's records are
     * in order, and that none is there twice. Returns how many there are.
     */
    public long reconcile(Sandbox kafka, String... topics) {
        List<BitSet> stored = Stream.generate(BitSet::new).limit(runs.size()).toList();
        for (String topic : topics) {
            Map<String, Long> latest = new HashMap<>();
            kafka.read(topic, IsolationLevel.READ_UNCOMMITTED, record -> {
                String value = new String(record.value(), UTF_8);
                String[] words = value.split(" ", -1);
                int run = Integer.parseInt(words[0]);
                int number = Integer.parseInt(words[1]);
                long place = (long) run << 32 | number;
                Long previous = latest.put(new String(record.key(), UTF_8), place);
                if (!value.equals(SpoolingService.value(run, number)) || (previous != null && previous >= place)) {
                    throw new AssertionError(
                            "Damaged, repeated or out of order at offset " + record.offset() + ": " + value);
                }
                stored.get(run).set(number);
            });
        }
        for (int run = 0; run < runs.size(); run++) {
            reconcile(run, stored.get(run));
        }
        return stored.stream().mapToLong(BitSet::cardinality).sum();
    }

    /** A key's verdicts come in order, so a success vouches for each earlier record of its key that has not failed. */
    private void reconcile(int run, BitSet stored) {
        BitSet failed = new BitSet();
        int[] lastAccepted = new int[SpoolingService.KEYS];
        Arrays.fill(lastAccepted, -1);
        VERDICT.matcher(output(run)).results().forEach(verdict -> {
            int number = Integer.parseInt(verdict.group(2));
            if (verdict.group(1).equals("accepted")) {
                lastAccepted[number % SpoolingService.KEYS] = number;
            } else {
                failed.set(number);
                assertThat(verdict.group(3))
                        .as("why record %d of run %d failed", number, run)
                        .isEqualTo("NOT_WRITTEN");
            }
        });
        assertThat(stored.intersects(failed))
                .as("a refused record of run %d is stored", run)
                .isFalse();
        assertThat(IntStream.of(lastAccepted)
                        .flatMap(last ->
                                IntStream.iterate(last, number -> number >= 0, number -> number - SpoolingService.KEYS))
                        .filter(number -> !stored.get(number) && !failed.get(number))
                        .limit(10))
                .as("accepted records of run %d that are lost", run)
                .isEmpty();
    }

    private void call(String command) throws IOException {
        long before = answers();
        tell(command);
        awaitThat(() -> answers() > before);
    }

    private long answers() {
        return output().lines().filter("done"::equals).count();
    }

    private void tell(String command) throws IOException {
        Writer in = current().outputWriter(UTF_8);
        in.write(command + "\n");
        in.flush();
    }

    private void awaitThat(BooleanSupplier condition) {
        OnKafka.await()
                .atMost(Duration.ofMinutes(4))
                .until(() -> condition.getAsBoolean() || !current().isAlive());
        assertThat(condition.getAsBoolean()).as(this::lastOutput).isTrue();
    }

    private Process current() {
        return runs.get(runs.size() - 1);
    }

    private Path log(int run) {
        return folder.resolve("run-" + run + ".log");
    }

    private String output(int run) {
        try {
            return new String(Files.readAllBytes(log(run)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String lastOutput() {
        String all = VERDICT.matcher(output()).replaceAll("");
        return "the run's output ends with:\n" + all.substring(Math.max(0, all.length() - 3000));
    }

    @Override
    public void close() {
        runs.forEach(run -> run.destroyForcibly().onExit().join());
    }
}
