package dev.waybill.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.SpoolStatus;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A program that sends through a spool, for {@link SpoolingProcesses} to kill. Its arguments are the number of this run
 * and then settings. It obeys lines of standard input, and prints what it was told of its records.
 */
public final class SpoolingService {
    static final int KEYS = 7;

    /** Of a stream, one success in so many is printed. It has no factor in common with the number of keys. */
    private static final int SAMPLE = 10;

    private final WaybillProducer<String, String> producer;
    private final String run;
    private long next;

    private SpoolingService(WaybillProducer<String, String> producer, String run) {
        this.producer = producer;
        this.run = run;
    }

    public static void main(String[] args) throws IOException {
        Map<String, Object> settings = new HashMap<>();
        Stream.of(args).skip(1).map(setting -> setting.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
        System.out.println("opening");
        try (var producer = new WaybillProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            SpoolingService service = new SpoolingService(producer, args[0]);
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .forEach(line -> service.obey(line.split(" ", -1)));
        }
    }

    /** Whole, so that a record that is damaged or mixed up with another does not pass for this one. */
    static String value(Object run, long number) {
        return run + " " + number + " " + ".".repeat((int) (number % 200));
    }

    private void obey(String[] words) {
        switch (words[0]) {
            case "send" -> {
                long timestamp =
                        System.currentTimeMillis() - Duration.parse(words[3]).toMillis();
                for (int i = Integer.parseInt(words[2]); i > 0; i--) {
                    send(words[1], timestamp, 1);
                }
                producer.flush();
            }
            case "stream" -> stream(words[1], Integer.parseInt(words[2]));
            case "drain" -> {
                long pending = producer.drain(Duration.ofMinutes(3)).pending();
                long duplicated = producer.health().spool().orElseThrow().topics().stream()
                        .mapToLong(SpoolStatus.Topic::possiblyDuplicated)
                        .sum();
                System.out.println("drained: " + pending + " pending, " + duplicated + " possibly duplicated");
            }
            default -> throw new IllegalArgumentException(words[0]);
        }
        System.out.println("done");
    }

    /** Goes on until it is killed, or the test's JVM has gone. */
    private void stream(String topic, int perMillisecond) {
        while (!System.out.checkError()
                && ProcessHandle.current()
                        .parent()
                        .filter(parent -> parent.pid() > 1)
                        .isPresent()) {
            for (int i = 0; i < perMillisecond; i++) {
                send(topic, System.currentTimeMillis(), SAMPLE);
            }
            LockSupport.parkNanos(1_000_000);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears the verdict.
    private void send(String topic, long timestamp, int sample) {
        long number = next++;
        producer.send(
                new ProducerRecord<>(topic, null, timestamp, "key " + number % KEYS, value(run, number)),
                (metadata, error) -> {
                    if (error != null) {
                        System.out.println("failed " + number + " "
                                + DeliveryFailure.of(error).orElseThrow().outcome());
                    } else if (number % sample == 0) {
                        System.out.println("accepted " + number);
                    }
                });
    }
}
