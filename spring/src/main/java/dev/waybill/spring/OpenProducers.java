package dev.waybill.spring;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.Health;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Producer;
import org.springframework.kafka.core.ProducerFactory;

/**
 * An application's open Waybill producers. Spring tells listeners only of its own wrapper, which hides the producer,
 * but does so on the thread that has just made it. Thread-safe.
 */
final class OpenProducers {
    private record Open(String id, WaybillProducer<?, ?> producer) {}

    @SuppressWarnings("ThreadLocalUsage") // One instance for each application, and a value lasts for a moment.
    private final ThreadLocal<WaybillProducer<?, ?>> justMade = new ThreadLocal<>();

    private final Map<Producer<?, ?>, Open> byWrapper = new ConcurrentHashMap<>();

    void made(WaybillProducer<?, ?> producer) {
        justMade.set(producer);
    }

    <K, V> ProducerFactory.Listener<K, V> listener() {
        return new ProducerFactory.Listener<>() {
            @Override
            public void producerAdded(String id, Producer<K, V> wrapper) {
                WaybillProducer<?, ?> producer = justMade.get();
                justMade.remove();
                if (producer != null) {
                    byWrapper.put(wrapper, new Open(id, producer));
                }
            }

            @Override
            public void producerRemoved(String id, Producer<K, V> wrapper) {
                byWrapper.remove(wrapper);
            }
        };
    }

    /** By Spring's id for each: its factory's name and its client id. Producers that share an id get a {@code '}. */
    SortedMap<String, Health> health() {
        var all = new TreeMap<String, Health>();
        for (Open open : byWrapper.values()) {
            Health health = open.producer().health();
            String id = open.id();
            while (all.putIfAbsent(id, health) != null) {
                id += "'";
            }
        }
        return all;
    }
}
