package dev.waybill.internal.plugin;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The configured interceptors, called in order. One that throws is logged and passed over. */
public final class Interceptors<K, V> {
    private static final Logger LOG = LoggerFactory.getLogger(Interceptors.class);

    private final List<ProducerInterceptor<K, V>> chain;
    private final boolean takeHeaders;

    Interceptors(List<ProducerInterceptor<K, V>> chain) {
        this.chain = List.copyOf(chain);
        takeHeaders = !chain.isEmpty() && ClientsVersion.interceptorsTakeHeaders();
    }

    public boolean isEmpty() {
        return chain.isEmpty();
    }

    /** Gives each interceptor the last record that was returned, and returns the final one. */
    public ProducerRecord<K, V> onSend(ProducerRecord<K, V> record) {
        ProducerRecord<K, V> latest = record;
        for (int i = 0; i < chain.size(); i++) {
            try {
                latest = chain.get(i).onSend(latest);
            } catch (Exception e) {
                logFailure(i, "onSend", e);
            }
        }
        return latest;
    }

    /** Reports a verdict. The headers of a failed record need not be sealed: interceptors get a sealed copy. */
    public void onAcknowledgement(RecordMetadata metadata, @Nullable Exception failure, Headers headers) {
        Headers shown = failure != null && takeHeaders ? ReadOnlyHeaders.copyOf(headers) : headers;
        for (int i = 0; i < chain.size(); i++) {
            try {
                if (takeHeaders) {
                    chain.get(i).onAcknowledgement(metadata, failure, shown);
                } else {
                    chain.get(i).onAcknowledgement(metadata, failure);
                }
            } catch (Exception e) {
                logFailure(i, "onAcknowledgement", e);
            }
        }
    }

    private void logFailure(int index, String method, Exception e) {
        LOG.warn("Interceptor {} threw from {}", chain.get(index).getClass().getName(), method, e);
    }
}
