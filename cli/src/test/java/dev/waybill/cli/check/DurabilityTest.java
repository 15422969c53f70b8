package dev.waybill.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.check.Report.Partition;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurabilityTest {
    private static final Set<Integer> ALL_ANSWER = Set.of(1, 2, 3, 4, 5);

    @ParameterizedTest
    @CsvSource(textBlock = """
            # acks, min in sync, lowered, min copies, replicas, in sync -> copies, can fail, refusal
            ALL,    2, true,  0, 3, 3, 2, 1,
            ALL,    2, true,  0, 3, 2, 2, 0,
            ALL,    2, true,  0, 3, 1, 2, 0, NOT_ENOUGH_REPLICAS
            ALL,    1, true,  0, 3, 3, 1, 2,
            ALL,    3, true,  0, 5, 5, 3, 2,
            ALL,    2, true,  0, 1, 1, 1, 0,
            ALL,    2, false, 0, 1, 1, 2, 0, NOT_ENOUGH_REPLICAS
            ALL,     , true,  0, 3, 3,  ,  ,
            LEADER, 2, true,  0, 3, 1, 1, 0,
            LEADER, 2, true,  0, 3, 3, 1, 2,
            NONE,   2, true,  0, 3, 3, 0, 2,
            ALL,    2, true,  2, 3, 3, 2, 1,
            ALL,    1, true,  2, 3, 3, 1, 0, below waybill.min.copies
            ALL,     , true,  2, 3, 3,  , 0, below waybill.min.copies
            """)
    void saysWhatAnAcknowledgementGuarantees(
            Acks acks,
            Integer minInSync,
            boolean lowered,
            int minCopies,
            int replicas,
            int inSync,
            Integer copies,
            Integer canFail,
            String refusal) {
        Durability durability = new Durability(acks, minInSync, lowered, minCopies);

        assertThat(durability.judge(partition(replicas, inSync), ALL_ANSWER))
                .isEqualTo(new Partition(0, 1, replicas, inSync, copies, canFail, refusal));
    }

    @Test
    void aPartitionNeedsALeaderThatAnswers() {
        Durability durability = new Durability(Acks.LEADER, 1, true, 0);
        var leaderless = new TopicPartitionInfo(0, null, brokers(3), List.of());

        assertThat(durability.judge(leaderless, ALL_ANSWER).refusal()).isEqualTo("no leader");
        assertThat(durability.judge(partition(3, 3), Set.of(2, 3)).refusal()).isEqualTo("leader unreachable");
    }

    @Test
    void soundSettingsGetNoAdvice() {
        assertThat(advice(Acks.ALL, 2, 3, 3)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "ALL,    1, 3, 3, Set min.insync.replicas=2 on prices. At 1",
        "ALL,    3, 3, 3, one failed broker stops writes",
        "ALL,    2, 1, 1, silently lower it",
        "ALL,    2, 2, 2, Give the topic 3 replicas",
        "ALL,    2, 3, 2, 1 of 1 partitions are short of a replica",
        "LEADER, 2, 3, 3, Set acks=all",
        "NONE,   2, 3, 3, goes unnoticed"
    })
    void weakSettingsGetTheirRemedy(Acks acks, int minInSync, int replicas, int inSync, String remedy) {
        assertThat(advice(acks, minInSync, replicas, inSync)).first().asString().contains(remedy);
    }

    private static List<String> advice(Acks acks, int minInSync, int replicas, int inSync) {
        Durability durability = new Durability(acks, minInSync, true, 0);
        return durability.advice("prices", List.of(durability.judge(partition(replicas, inSync), ALL_ANSWER)));
    }

    private static TopicPartitionInfo partition(int replicas, int inSync) {
        return new TopicPartitionInfo(0, brokers(1).get(0), brokers(replicas), brokers(inSync));
    }

    private static List<Node> brokers(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> new Node(id, "localhost", 9091 + id))
                .toList();
    }
}
