package dev.waybill.acceptance.delivery;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Stopwatch;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The application's own code may throw anything or hang, and the guarantees still hold. */
@Tag(Stopwatch.TIMED)
public class FaultyPluginTest extends OnKafka {
    private final CompletableFuture<Boolean> unstuck = new CompletableFuture<>();

    @Test
    void aCheckedExceptionFromThePartitionerFailsOnlyItsRecord() {
        createTopic(1);
        Fault noMetadata = closeLater(requests(Api.METADATA).holdReply());
        WaybillProducer<String, String> producer = producer("partitioner.class=" + Picky.class.getName());
        Future<?> bad = producer.sendAsync(record("bad"));
        var good = producer.sendAsync(record("good"));
        noMetadata.release();

        assertFails(bad).with(IOException.class);
        written(good);
        assertThat(stored()).containsExactly("good");
    }

    @Test
    void closeKeepsItsLimitWhileAPluginCannotClose() {
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        WaybillProducer<String, String> producer = producer(new StringSerializer() {
            @Override
            public void close() {
                closed.complete(unstuck.join());
            }
        });
        closeLater(() -> unstuck.complete(true));

        Stopwatch watch = Stopwatch.start();
        producer.close(Duration.ofMillis(500));
        watch.assertWithin(500);

        unstuck.complete(true);
        assertThat(closed).succeedsWithin(PATIENCE);
    }

    @Test
    void lateMetadataAndAStuckClusterListenerShareOneMaxBlock() {
        createTopic(1);
        Fault noMetadata = closeLater(requests(Api.METADATA).holdReply());
        WaybillProducer<String, String> producer = producer(new StuckListener(), "max.block.ms=3000");
        closeLater(() -> unstuck.complete(true));
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(noMetadata::release);

        Stopwatch watch = Stopwatch.start();
        producer.send(record("waits for both"));
        watch.assertWithin(3000);
    }

    private final class StuckListener extends StringSerializer implements ClusterResourceListener {
        @Override
        public void onUpdate(ClusterResource cluster) {
            unstuck.join();
        }
    }

    /** Throws a checked exception, as Scala and Kotlin code can. */
    public static final class Picky implements Partitioner {
        @Override
        public int partition(
                String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
            return value.equals("bad") ? Picky.<RuntimeException>raise(new IOException("no route")) : 0;
        }

        @SuppressWarnings("unchecked")
        private static <E extends Exception> int raise(Exception checked) throws E {
            throw (E) checked;
        }

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }
}
