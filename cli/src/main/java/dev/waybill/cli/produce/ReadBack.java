package dev.waybill.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.cli.produce.send.Delivery;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Compares what a load sent with what a consumer finds, in any order and without keeping the records. */
final class ReadBack {
    private final Sum sent = new Sum();
    private final Sum found = new Sum();

    /** The same delivery, with each record noted on its way. */
    Delivery observing(Delivery delivery) {
        return new Delivery() {
            @Override
            public void begin(Input input) throws IOException {
                delivery.begin(input);
            }

            @Override
            public void send(Entry entry) {
                sent(entry.toRecord());
                delivery.send(entry);
            }

            @Override
            public void refuse(Entry entry, String problem) {
                delivery.refuse(entry, problem);
            }

            @Override
            public void finish(boolean inputEnded) {
                delivery.finish(inputEnded);
            }
        };
    }

    void sent(ProducerRecord<byte[], byte[]> record) {
        sent.add(record.topic(), record.key(), record.value(), record.headers());
    }

    void found(ConsumerRecord<byte[], byte[]> record) {
        found.add(record.topic(), record.key(), record.value(), record.headers());
    }

    long recordsFound() {
        return found.records;
    }

    /** What is wrong, if anything. A sum cannot leave out records that failed, so then only the numbers are compared. */
    Optional<String> discrepancy(OutcomeCounter.Totals totals) {
        if (found.records < totals.written() || found.records > totals.written() + totals.unknown()) {
            return Optional.of("the sandbox holds " + found.records + " records, which is not what was counted");
        }
        if (found.records == sent.records && found.checksums != sent.checksums) {
            return Optional.of("the records in the sandbox differ from those that were sent");
        }
        return Optional.empty();
    }

    private static final class Sum {
        private final CRC32C crc = new CRC32C();
        private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
        private long records;
        private long checksums;

        void add(String topic, byte @Nullable [] key, byte @Nullable [] value, Headers headers) {
            crc.reset();
            addPart(topic.getBytes(UTF_8));
            addPart(key);
            addPart(value);
            for (Header header : headers) {
                addPart(header.key().getBytes(UTF_8));
                addPart(header.value());
            }
            checksums += crc.getValue();
            records++;
        }

        /** The length tells null from empty, and shows a byte that has moved from one part to the next. */
        private void addPart(byte @Nullable [] bytes) {
            crc.update(length.putInt(0, bytes == null ? -1 : bytes.length).array());
            if (bytes != null) {
                crc.update(bytes);
            }
        }
    }
}
