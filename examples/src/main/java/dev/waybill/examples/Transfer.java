package dev.waybill.examples;

import dev.waybill.WaybillProducer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.StringSerializer;

/** Moves money in a transaction: {@code read_committed} consumers see both entries or neither. */
public final class Transfer {
    private Transfer() {}

    public static void main(String[] args) {
        // The id is the same after a restart, so that the new process fences the old one and ends its transaction.
        Map<String, Object> config = Map.of("bootstrap.servers", args[0], "transactional.id", "transfers-1");
        try (Producer<String, String> producer =
                new WaybillProducer<>(config, new StringSerializer(), new StringSerializer())) {
            producer.initTransactions();
            boolean committed = writeTogether(
                    producer,
                    List.of(
                            new ProducerRecord<>(args[1], "current", "-25.00"),
                            new ProducerRecord<>(args[1], "savings", "+25.00")));
            System.out.println(committed ? "Committed" : "Aborted");
        }
    }

    /** Returns whether the records were committed. After an exception, close the producer. */
    @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if any record does.
    static boolean writeTogether(Producer<String, String> producer, List<ProducerRecord<String, String>> records) {
        producer.beginTransaction();
        try {
            records.forEach(producer::send);
            producer.commitTransaction();
            return true;
        } catch (ProducerFencedException | TimeoutException | InterruptException cannotAbort) {
            // Another process has taken over, or the commit may still take effect.
            throw cannotAbort;
        } catch (KafkaException failed) {
            producer.abortTransaction();
            return false;
        }
    }
}
