package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.shell.Output;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTransactionsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Names the transactions of others, such as a killed run, that keep {@code read_committed} consumers from our records. */
final class OpenTransactions {
    private static final int TIMEOUT_MS = 3000;

    /** Kafka's default. An application's transactions under it come and go by themselves. */
    private static final long USUAL_TRANSACTION_TIMEOUT_MS = 60_000;

    private static final int MOST = 5;

    private OpenTransactions() {}

    /** Blocks for a few seconds at most. It sees only the ids that this user may describe. */
    static void warnOf(Connection connection, Set<String> topics, String ownId, Output err) {
        try {
            describeOpen(connection.admin(), ownId).entrySet().stream()
                    .filter(open -> open.getValue().state() == TransactionState.ONGOING)
                    .filter(open -> open.getKey().startsWith("waybill-")
                            || open.getValue().transactionTimeoutMs() > USUAL_TRANSACTION_TIMEOUT_MS)
                    .flatMap(open -> open.getValue().topicPartitions().stream()
                            .map(TopicPartition::topic)
                            .filter(topics::contains)
                            .limit(1)
                            .map(topic -> warning(open.getKey(), open.getValue(), topic)))
                    .limit(MOST)
                    .forEach(err::warning);
        } catch (ExecutionException | KafkaException | IllegalStateException e) {
            // Only advice is lost. Brokers before 3.0 cannot list transactions.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Map<String, TransactionDescription> describeOpen(Admin admin, String ownId)
            throws ExecutionException, InterruptedException {
        var ongoing = new ListTransactionsOptions()
                .filterStates(List.of(TransactionState.ONGOING))
                .timeoutMs(TIMEOUT_MS);
        List<String> ids = admin.listTransactions(ongoing).all().get().stream()
                .map(TransactionListing::transactionalId)
                .filter(id -> !id.equals(ownId))
                .toList();
        return ids.isEmpty()
                ? Map.of()
                : admin.describeTransactions(ids, new DescribeTransactionsOptions().timeoutMs(TIMEOUT_MS))
                        .all()
                        .get();
    }

    private static String warning(String id, TransactionDescription open, String topic) {
        long nowMs = System.currentTimeMillis();
        long leftMs = Math.max(0, open.transactionStartTimeMs().orElse(nowMs) + open.transactionTimeoutMs() - nowMs);
        return "an open transaction on " + topic + " holds read_committed consumers back, so they may not see these"
                + " records for up to " + (Duration.ofMillis(leftMs).toMinutes() + 1)
                + " min. If its producer was killed, end it now"
                + " with this run's connection flags and: waybill produce -t " + topic + " --transactional-id " + id
                + " < /dev/null";
    }
}
