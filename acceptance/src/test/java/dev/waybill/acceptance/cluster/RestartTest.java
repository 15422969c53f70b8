package dev.waybill.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Sandbox;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RestartTest extends OnKafka {
    RestartTest() {
        super(Sandbox.builder().proxied().start());
        closeLater(kafka);
    }

    /** After a restart the broker recognises only the third batch, and calls the other two out of order. */
    @Test
    void batchesInDoubtAreWrittenIfTheLastOfThemIsADuplicate() {
        createTopic(1);
        Producer<String, String> producer = connectedProducer("batch.size=0");
        var silence = closeLater(requests(Api.PRODUCE).holdReply());
        List<Future<RecordMetadata>> inDoubt = Stream.of("a", "b", "c")
                .map(value -> producer.send(record(value)))
                .toList();
        await().until(() -> stored().size() == 4);

        kafka.stop(1);
        produces().cut();
        silence.release();
        kafka.start(1);

        assertThat(inDoubt.stream().map(result -> written(result).offset())).containsExactly(1L, 2L, 3L);
        assertThat(Topics.values(kafka.read(name))).containsExactly("first", "a", "b", "c");
    }
}
