package dev.waybill.acceptance.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.RecordMetadata;

/** A callback that remembers each call. */
final class Verdicts implements Callback {
    record Verdict(RecordMetadata metadata, Exception exception, Thread thread) {}

    final List<Verdict> all = new CopyOnWriteArrayList<>();

    @Override
    public void onCompletion(RecordMetadata metadata, Exception exception) {
        all.add(new Verdict(metadata, exception, Thread.currentThread()));
    }

    Verdict only() {
        assertThat(all).hasSize(1);
        return all.get(0);
    }
}
