package dev.waybill.bench.driver;

import dev.waybill.bench.plan.Pace;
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

    private final List<Lane> lanes = new ArrayList<>();
    private final Tally tally;

    private record Lane(PlainConnection connection, ReadyRequest request) {}

    CeilingClient(Map<String, Object> settings, Job job) throws IOException {
        this.tally = job.tally();
        int connections = Integer.parseInt(String.valueOf(settings.get("connections")));
        int batchSize = Integer.parseInt(String.valueOf(settings.get("batch.size")));
        for (int lane = 0; lane < connections; lane++) {
            PlainConnection connection = new PlainConnection(String.valueOf(settings.get("bootstrap.servers")));
            int count = partitionCount(connection, job.topic());
            List<Integer> partitions = IntStream.iterate(lane, p -> p < count, p -> p + connections)
                    .boxed()
                    .toList();
            lanes.add(new Lane(connection, new ReadyRequest(job, partitions, batchSize, producerId(connection))));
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
        return lanes.size();
    }

    @Override
    public long send(int thread, Pace pace, BooleanSupplier running) throws IOException {
        Lane lane = lanes.get(thread);
        long sent = 0;
        int inFlight = 0;
        while (running.getAsBoolean()) {
            lane.connection().write(lane.request().next());
            sent += lane.request().records();
            if (++inFlight == IN_FLIGHT) {
                awaitReply(lane);
                inFlight--;
            }
        }
        for (; inFlight > 0; inFlight--) {
            awaitReply(lane);
        }
        return sent;
    }

    private void awaitReply(Lane lane) throws IOException {
        lane.connection().read(ReadyRequest.HEADER);
        tally.written(lane.request().records());
    }

    @Override
    public void flush() {
        // send has already waited for every reply.
    }

    @Override
    public void close() throws IOException {
        for (Lane lane : lanes) {
            lane.connection().close();
        }
    }
}
