package dev.waybill.internal.engine.producerid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.internal.buffer.Transaction;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.EndTxn;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.FindCoordinator;
import dev.waybill.internal.wire.InitProducerId;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransactionManagerTest {
    private static final FindCoordinator.Reply FOUND =
            new FindCoordinator.Reply(ErrorCode.NONE, null, ScriptedCluster.BROKER, 0);
    private static final FindCoordinator.Reply GROUP_REFUSED =
            new FindCoordinator.Reply(ErrorCode.GROUP_AUTHORIZATION_FAILED, null, null, 0);

    private final ScriptedCluster cluster = new ScriptedCluster();
    private final TransactionState transactions = cluster.transactions();
    private final Transaction transaction = new Transaction();

    @BeforeEach
    void begin() {
        transactions.init(new CompletableFuture<>());
        cluster.next(Api.FIND_COORDINATOR).answer(FOUND);
        cluster.next(Api.INIT_PRODUCER_ID).answer(new InitProducerId.Reply(ErrorCode.NONE, 7, (short) 0, 0));
        transactions.begin(transaction);
    }

    @Test
    void aGroupThatIsRefusedFailsItsOffsets() {
        CompletableFuture<Void> offsets = sendOffsets();

        cluster.next(Api.FIND_COORDINATOR).answer(GROUP_REFUSED);

        assertThat(failureOf(offsets)).isInstanceOf(GroupAuthorizationException.class);
    }

    @Test
    void aCoordinatorThatRefusesTheLoginFailsTheTransactionAtOnce() {
        CompletableFuture<Void> offsets = sendOffsets();
        cluster.next(Api.FIND_COORDINATOR).answer(FOUND);

        cluster.refuseConnections(new SaslAuthenticationException("wrong password"));
        cluster.settle();

        assertThat(failureOf(offsets)).hasCauseInstanceOf(SaslAuthenticationException.class);
        assertThatThrownBy(transaction::checkNotFailed)
                .hasMessageContainingAll("abort the transaction", "wrong password");
    }

    @Test
    void aGroupThatIsRefusedLateDoesNotFailTheAbort() {
        var unused = sendOffsets();
        ScriptedCluster.Asked search = cluster.next(Api.FIND_COORDINATOR);
        CompletableFuture<Void> abort = new CompletableFuture<>();
        transactions.abort(abort);
        cluster.next(Api.END_TXN).answer(new EndTxn.Reply(ErrorCode.CONCURRENT_TRANSACTIONS, -1, (short) -1, 0));

        search.answer(GROUP_REFUSED);
        assertThat(abort).isNotDone();

        cluster.next(Api.END_TXN).answer(new EndTxn.Reply(ErrorCode.NONE, 7, (short) 1, 0));
        assertThat(abort).isCompleted();
    }

    /** Null unless it has failed already. */
    private static Throwable failureOf(CompletableFuture<Void> result) {
        return result.handle((nothing, failure) -> failure).getNow(null);
    }

    @SuppressWarnings("removal") // There is no consumer here to hand out a membership.
    private CompletableFuture<Void> sendOffsets() {
        CompletableFuture<Void> done = new CompletableFuture<>();
        transactions.sendOffsets(
                Map.of(new TopicPartition("input", 0), new OffsetAndMetadata(1)),
                new ConsumerGroupMetadata("group"),
                done);
        return done;
    }
}
