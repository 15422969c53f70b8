package dev.waybill.bench.driver;

import dev.waybill.bench.plan.SendPattern;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.requests.InitProducerIdRequest;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;

/**
 * Finds the rate that one broker allows, by sending it the same ready-made request again and again. Like the
 * producers, it uses {@code acks=all} and idempotence. Its settings are {@code batch.size} and {@code connections},
 * among which the partitions are shared out.
 */
final class CeilingClient implements Client {
    private static final int IN_FLIGHT = 5;

    private final List<Channel> channels = new ArrayList<>();
    private final Completions completions;

    private record Channel(PlainConnection connection, EncodedRequest request) {}

    CeilingClient(Map<String, Object> settings, Job job) throws IOException {
        this.completions = job.completions();
        int connections = Integer.parseInt(String.valueOf(settings.get("connections")));
        int batchSize = Integer.parseInt(String.valueOf(settings.get("batch.size")));
        for (int channel = 0; channel < connections; channel++) {
            PlainConnection connection = new PlainConnection(String.valueOf(settings.get("bootstrap.servers")));
            int count = partitionCount(connection, job.topic());
            List<Integer> partitions = IntStream.iterate(channel, p -> p < count, p -> p + connections)
                    .boxed()
                    .toList();
            channels.add(
                    new Channel(connection, new EncodedRequest(job, partitions, batchSize, producerId(connection))));
        }
    }

    private static int partitionCount(PlainConnection connection, String topic) throws IOException {
        MetadataResponse reply =
                (MetadataResponse) connection.call(new MetadataRequest.Builder(List.of(topic), false).build());
        return reply.data().topics().find(topic).partitions().size();
    }

    private static long producerId(PlainConnection connection) throws IOException {
        InitProducerIdRequestData request =
                new InitProducerIdRequestData().setTransactionalId(null).setTransactionTimeoutMs(Integer.MAX_VALUE);
        return ((InitProducerIdResponseData) connection
                        .call(new InitProducerIdRequest.Builder(request).build((short) 4))
                        .data())
                .producerId();
    }

    @Override
    public int threads() {
        return channels.size();
    }

    @Override
    public long send(int thread, SendPattern pattern, BooleanSupplier running) throws IOException {
        Channel channel = channels.get(thread);
        long sent = 0;
        int inFlight = 0;
        while (running.getAsBoolean()) {
            channel.connection().write(channel.request().next());
            sent += channel.request().records();
            if (++inFlight == IN_FLIGHT) {
                awaitReply(channel);
                inFlight--;
            }
        }
        for (; inFlight > 0; inFlight--) {
            awaitReply(channel);
        }
        return sent;
    }

    private void awaitReply(Channel channel) throws IOException {
        channel.connection().read(EncodedRequest.HEADER);
        completions.written(channel.request().records());
    }

    @Override
    public void flush() {
        // send has already waited for every reply.
    }

    @Override
    public void close() throws IOException {
        for (Channel channel : channels) {
            channel.connection().close();
        }
    }
}
