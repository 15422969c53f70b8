package dev.waybill.examples;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.DeliveryFailure;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Decides what to do about a record that failed, from what Waybill knows of its fate. */
public final class HandlingFailures {
    /** What the application should do next. */
    enum Next {
        /** The record is written. */
        NOTHING,
        /** It is not in the log, so another try cannot duplicate it. */
        SEND_AGAIN,
        /** It is not in the log, and would be refused again. */
        SET_ASIDE,
        /**
         * It may be in the log, or may still arrive. Unless consumers can bear a duplicate, write a later record to its
         * partition with this same idempotent producer. Once that has succeeded, reading the partition settles it.
         */
        RECONCILE
    }

    private HandlingFailures() {}

    public static void main(String[] args) throws InterruptedException {
        Map<String, Object> config = Map.of("bootstrap.servers", args[0]);
        try (Producer<String, String> producer =
                new WaybillProducer<>(config, new StringSerializer(), new StringSerializer())) {
            System.out.println(send(producer, new ProducerRecord<>(args[1], "order-1", "paid")));
            System.out.println(send(producer, new ProducerRecord<>(args[1], "order-2", "far too long".repeat(99_999))));
        }
    }

    static Next send(Producer<String, String> producer, ProducerRecord<String, String> record)
            throws InterruptedException {
        try {
            producer.send(record).get();
            return Next.NOTHING;
        } catch (ExecutionException error) {
            DeliveryFailure failure = DeliveryFailure.of(error).orElseThrow();
            return switch (failure.outcome()) {
                case NOT_WRITTEN -> failure.recordRefused() ? Next.SET_ASIDE : Next.SEND_AGAIN;
                case UNKNOWN -> Next.RECONCILE;
            };
        }
    }
}
