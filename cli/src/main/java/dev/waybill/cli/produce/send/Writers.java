package dev.waybill.cli.produce.send;

import dev.waybill.WaybillProducer;
import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.delivery.TopicWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes entries through a {@link TopicWriter} for each topic, all with one listener. */
public final class Writers {
    private final WaybillProducer<byte[], byte[]> producer;
    private final TopicWriter.Listener listener;
    private final boolean intercepts;
    private final Map<String, TopicWriter> byTopic = new HashMap<>();

    /** The listener knows each record by its entry's id. */
    public Writers(Connection connection, TopicWriter.Listener listener) {
        this.producer = connection.producer();
        this.intercepts = connection.intercepts();
        this.listener = listener;
    }

    /** Buffers a record whose topic is known. If this throws, the listener will not hear of it. */
    public void write(Entry entry) {
        if (intercepts) {
            sendThroughInterceptors(entry.id, entry.toRecord());
            return;
        }
        TopicWriter writer = writerFor(Objects.requireNonNull(entry.topic));
        writer.key(entry.key.arrayOrNull(), entry.key.start(), entry.key.length());
        for (int i = 0; i < entry.headers.size(); i++) {
            Entry.Field header = entry.headers.get(i);
            byte[] value = header.value;
            writer.header(header.name, 0, header.name.length, value, 0, value == null ? 0 : value.length);
        }
        if (entry.timestamp != Entry.UNSET) {
            writer.timestamp(entry.timestamp);
        }
        if (entry.partition != Entry.UNSET) {
            writer.partition(entry.partition);
        }
        writer.write(entry.id, entry.value.arrayOrNull(), entry.value.start(), entry.value.length());
    }

    /** A topic writer makes no record object, so it has nothing to show an interceptor. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback reports the record's fate.
    private void sendThroughInterceptors(long id, ProducerRecord<byte[], byte[]> record) {
        producer.send(record, (metadata, error) -> {
            if (error == null) {
                listener.onWritten(metadata.partition(), 1);
            } else {
                listener.onFailed(id, record, error);
            }
        });
    }

    private TopicWriter writerFor(String topic) {
        TopicWriter writer = byTopic.get(topic);
        if (writer == null) {
            writer = producer.writer(topic).listener(listener);
            byTopic.put(topic, writer);
        }
        return writer;
    }
}
