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
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Runs one Java client. The C driver for librdkafka follows the same conventions.
 *
 * <p>The arguments are {@code KIND TOPIC THREADS CORPUS [key=value...]}. Each line of standard input, {@code PACE
 * MILLIS [withMemory]}, asks for a run, which is answered by a line {@code result name=number...}. The producer stays open
 * between runs, and the end of the input ends the process.
 */
public final class Driver {
    private Driver() {}

    public static void main(String[] args) throws Exception {
        int threads = Integer.parseInt(args[2]);
        Job job = new Job(args[1], threads, Corpus.read(Path.of(args[3])), new Completions());
        Map<String, Object> settings = new HashMap<>();
        for (String setting : List.of(args).subList(4, args.length)) {
            String[] parts = setting.split("=", 2);
            settings.put(parts[0], parts[1]);
        }
        long memoryBefore = Meter.liveBytes();
        try (Client client = open(Kind.valueOf(args[0]), settings, job);
                Runner runner = new Runner(client, job.completions(), memoryBefore)) {
            serve(runner);
        }
    }

    private static Client open(Kind kind, Map<String, Object> settings, Job job) throws IOException {
        ByteArraySerializer bytes = new ByteArraySerializer();
        return switch (kind) {
            case WAYBILL -> new ProducerClient(new WaybillProducer<>(settings, bytes, bytes), job);
            case KAFKA_PRODUCER -> new ProducerClient(new KafkaProducer<>(settings, bytes, bytes), job);
            case TOPIC_WRITER -> new WriterClient(new WaybillProducer<>(settings, bytes, bytes), job);
            case CEILING -> new CeilingClient(settings, job);
            case LIBRDKAFKA -> throw new IllegalArgumentException("librdkafka has a driver of its own");
        };
    }

    private static void serve(Runner runner) throws Exception {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ", -1);
            Map<String, Long> result =
                    runner.run(SendPattern.valueOf(words[0]), Long.parseLong(words[1]), words.length > 2);
            System.out.println(result.entrySet().stream().map(Object::toString).collect(joining(" ", "result ", "")));
        }
    }
}
