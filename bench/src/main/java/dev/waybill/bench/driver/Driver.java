package dev.waybill.bench.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.WaybillProducer;
import dev.waybill.bench.plan.ClientSpec.Kind;
import dev.waybill.bench.plan.Corpus;
import dev.waybill.bench.plan.SendPattern;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Runs one Java client. The C driver for librdkafka follows the same conventions.
 *
 * <p>The arguments are {@code KIND TOPIC THREADS CORPUS [key=value...]}, and then {@code -- [key=value...]} for each
 * further tuning, which gets a producer of its own. Each line of standard input, {@code PATTERN MILLIS TUNING
 * [memory]}, asks for a run, which is answered by a line {@code result name=number...}. Producers stay open between
 * runs, and the end of the input ends the process.
 */
public final class Driver {
    /** The argument between the settings of two tunings. */
    public static final String NEXT_TUNING = "--";

    /** The system property that makes the sending threads virtual. */
    public static final String VIRTUAL_THREADS = "bench.virtual.threads";

    /** The system property that names an existing folder, in which clients keep their files. */
    public static final String FOLDER = "bench.folder";

    private Driver() {}

    public static void main(String[] args) throws Exception {
        int threads = Integer.parseInt(args[2]);
        Job job = new Job(args[1], threads, Corpus.read(Path.of(args[3])), new Completions());
        long memoryBefore = Meter.liveBytes();
        List<Runner> runners = new ArrayList<>();
        try {
            for (Map<String, Object> settings : tunings(List.of(args).subList(4, args.length))) {
                runners.add(new Runner(open(Kind.valueOf(args[0]), settings, job), job.completions(), memoryBefore));
            }
            serve(runners);
        } finally {
            for (Runner runner : runners) {
                runner.close();
            }
        }
    }

    static Path folder() {
        return Path.of(System.getProperty(FOLDER));
    }

    private static Path newFolder() throws IOException {
        return Files.createTempDirectory(folder(), "client");
    }

    static List<Map<String, Object>> tunings(List<String> arguments) {
        List<Map<String, Object>> tunings = new ArrayList<>(List.of(new HashMap<>()));
        for (String argument : arguments) {
            if (argument.equals(NEXT_TUNING)) {
                tunings.add(new HashMap<>());
            } else {
                String[] parts = argument.split("=", 2);
                tunings.get(tunings.size() - 1).put(parts[0], parts[1]);
            }
        }
        return tunings;
    }

    private static Client open(Kind kind, Map<String, Object> settings, Job job) throws IOException, SQLException {
        ByteArraySerializer bytes = new ByteArraySerializer();
        return switch (kind) {
            case WAYBILL -> new ProducerClient(new WaybillProducer<>(settings, bytes, bytes), job);
            case KAFKA_PRODUCER -> new ProducerClient(new KafkaProducer<>(settings, bytes, bytes), job);
            case TOPIC_WRITER -> new WriterClient(new WaybillProducer<>(settings, bytes, bytes), job);
            case SPOOL -> new SpoolClient(SpoolClient.open(settings, newFolder()), job);
            case SYNCED_FILE -> new SyncedFileClient(settings, job, newFolder());
            case SQLITE -> new OutboxClient(settings, job, newFolder());
            case CEILING -> new CeilingClient(settings, job);
            case LIBRDKAFKA -> throw new IllegalArgumentException("librdkafka has a driver of its own");
        };
    }

    private static void serve(List<Runner> runners) throws Exception {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ", -1);
            Runner runner = runners.get(Integer.parseInt(words[2]));
            answer(runner.run(SendPattern.valueOf(words[0]), Long.parseLong(words[1]), words.length > 3));
        }
    }

    static void answer(Map<String, Long> result) {
        System.out.println(result.entrySet().stream().map(Object::toString).collect(joining(" ", "result ", "")));
    }
}
