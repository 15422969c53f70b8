package dev.waybill.internal.plugin;

import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Headers;

/** What the application's kafka-clients offers beyond 3.9, the oldest that Waybill runs beside. */
final class ClientsVersion {
    private ClientsVersion() {}

    static boolean hasPluginMetrics() {
        try {
            Class.forName(
                    "org.apache.kafka.common.metrics.Monitorable", false, ProducerInterceptor.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    static boolean interceptorsTakeHeaders() {
        try {
            var unused = ProducerInterceptor.class.getMethod(
                    "onAcknowledgement", RecordMetadata.class, Exception.class, Headers.class);
            return true;
        } catch (NoSuchMethodException e) {
            return false;
        }
    }
}
