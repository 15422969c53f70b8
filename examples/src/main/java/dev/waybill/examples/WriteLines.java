package dev.waybill.examples;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.TopicWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Sends each line of the file that is its third argument straight from the file's bytes, with no object per line. */
public final class WriteLines implements TopicWriter.Listener {
    private WriteLines() {}

    public static void main(String[] args) throws IOException {
        byte[] file = Files.readAllBytes(Path.of(args[2]));
        Map<String, Object> config = Map.of("bootstrap.servers", args[0]);
        try (WaybillProducer<byte[], byte[]> producer =
                new WaybillProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            TopicWriter writer = producer.writer(args[1]).listener(new WriteLines());
            int start = 0;
            for (long line = 1; start < file.length; line++) {
                int end = endOfLine(file, start);
                writer.write(line, file, start, end - start);
                start = end + 1;
            }
            System.out.println(producer.flush(Duration.ofMinutes(2)));
        }
    }

    private static int endOfLine(byte[] file, int start) {
        int end = start;
        while (end < file.length && file[end] != '\n') {
            end++;
        }
        return end;
    }

    @Override
    public void onWritten(int partition, int count) {
        System.out.println(count + " more in partition " + partition);
    }

    @Override
    public void onFailed(long line, ProducerRecord<byte[], byte[]> record, Exception error) {
        System.err.println("Line " + line + " failed: " + error.getMessage());
    }
}
