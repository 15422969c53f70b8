package dev.waybill.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import dev.waybill.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** Keeps what the producer said of each record, to hold it against what the topic contains. Thread-safe. */
public final class Audit {
    /** What became of a record, as far as its sender was told. */
    public enum Verdict {
        WRITTEN,
        FAILED_NOT_WRITTEN,
        FAILED_UNKNOWN,
        SEND_THREW
    }

    private record Report(Verdict verdict, int partition, long offset) {}

    /** One record, and its callback. */
    public static final class Entry implements Callback {
        private final int number;
        private final String sender = Thread.currentThread().getName();
        private final List<Report> reports = new CopyOnWriteArrayList<>();

        private Entry(int number) {
            this.number = number;
        }

        /** The value to send. */
        public String value() {
            return number + " from " + sender + ", padded so that buffers fill" + ".".repeat(number % 100);
        }

        /** A failure without an outcome is left unreported, which {@link #reconcile} will find. */
        @Override
        public void onCompletion(@Nullable RecordMetadata metadata, @Nullable Exception error) {
            if (error == null) {
                reports.add(new Report(Verdict.WRITTEN, metadata.partition(), metadata.offset()));
            }
            DeliveryFailure.of(error)
                    .ifPresent(failure -> failed(
                            failure.outcome() == Outcome.UNKNOWN
                                    ? Verdict.FAILED_UNKNOWN
                                    : Verdict.FAILED_NOT_WRITTEN));
        }

        public void sendThrew() {
            failed(Verdict.SEND_THREW);
        }

        private void failed(Verdict verdict) {
            reports.add(new Report(verdict, -1, -1));
        }

        @Override
        public String toString() {
            return "record " + number + " from " + sender + " " + reports;
        }
    }

    private final String topic;
    private final AtomicInteger numbers = new AtomicInteger();
    private final Map<Integer, Entry> entries = new ConcurrentHashMap<>();

    public Audit(String topic) {
        this.topic = topic;
    }

    /** Opens an entry for a record that the calling thread is about to send. */
    public Entry next() {
        Entry entry = new Entry(numbers.getAndIncrement());
        entries.put(entry.number, entry);
        return entry;
    }

    /** Sends a new record, with a key if its number is even. Whatever {@code send} throws is noted and passed on. */
    public Future<RecordMetadata> send(Producer<String, String> producer) {
        Entry entry = next();
        try {
            return producer.send(recordOf(entry), entry);
        } catch (RuntimeException e) {
            entry.sendThrew();
            throw e;
        }
    }

    public void sendAsync(WaybillProducer<String, String> producer) {
        Entry entry = next();
        producer.sendAsync(recordOf(entry))
                .whenComplete((metadata, error) -> entry.onCompletion(metadata, (Exception) error));
    }

    /**
     * Asserts that each record has exactly one verdict and that it is true, that nothing is stored twice, and that each
     * thread's records are in order within a partition. Returns how many records had each verdict.
     */
    public Map<Verdict, Long> reconcile(Sandbox kafka) {
        OnKafka.await()
                .untilAsserted(() -> assertThat(entries.values().stream()
                                .filter(entry -> entry.reports.isEmpty())
                                .limit(5))
                        .as("records without a verdict")
                        .isEmpty());
        List<String> lies = new ArrayList<>();
        Map<Integer, Report> stored = readTopic(kafka, lies);
        for (Entry entry : entries.values()) {
            Report found = stored.get(entry.number);
            if (entry.reports.size() != 1 || !isTrue(entry.reports.get(0), found)) {
                lies.add(entry + ", but the topic has " + found);
            }
        }
        assertThat(lies.stream().limit(20))
                .as("the first of %d faults", lies.size())
                .isEmpty();
        return entries.values().stream()
                .collect(groupingBy(entry -> entry.reports.get(0).verdict(), TreeMap::new, counting()));
    }

    private ProducerRecord<String, String> recordOf(Entry entry) {
        return new ProducerRecord<>(topic, entry.number % 2 == 0 ? "key " + entry.number : null, entry.value());
    }

    private Map<Integer, Report> readTopic(Sandbox kafka, List<String> lies) {
        Map<Integer, Report> stored = new HashMap<>();
        Map<String, Integer> latest = new HashMap<>();
        kafka.read(topic, IsolationLevel.READ_UNCOMMITTED, record -> {
            String value = new String(record.value(), UTF_8);
            Entry entry = entries.get(Integer.parseInt(value.substring(0, value.indexOf(' '))));
            Report place = new Report(Verdict.WRITTEN, record.partition(), record.offset());
            Integer previous = latest.put(entry.sender + "/" + record.partition(), entry.number);
            if (!value.equals(entry.value())) {
                lies.add(entry + " is stored as " + value);
            } else if (stored.put(entry.number, place) != null) {
                lies.add(entry + " is stored again as " + place);
            } else if (previous != null && previous > entry.number) {
                lies.add(entry + " is stored behind record " + previous);
            }
        });
        return stored;
    }

    private static boolean isTrue(Report report, @Nullable Report found) {
        return switch (report.verdict()) {
            case WRITTEN -> report.equals(found);
            case FAILED_NOT_WRITTEN, SEND_THREW -> found == null;
            case FAILED_UNKNOWN -> true;
        };
    }
}
