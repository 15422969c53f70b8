package dev.waybill.acceptance.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.OnKafka;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import javax.management.ObjectName;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Counts what the whole JVM holds, so it runs alone. */
@Isolated
class LeakTest extends OnKafka {
    private static final int PRODUCERS = 200;

    @Test
    void manyProducersInARowLeaveNoThreadSocketBufferOrMBean() throws Exception {
        createTopic(1);
        useAndClose(0);
        Set<Thread> threads = Thread.getAllStackTraces().keySet();
        long files = openFiles();
        long directBytes = directBytes();

        for (int i = 1; i < PRODUCERS; i++) {
            useAndClose(i);
            if (i % 50 == 0) {
                assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> thread.getName().contains("waybill"))
                        .as("the library's threads, the moment that close has returned")
                        .isSubsetOf(threads);
            }
        }

        // Other libraries and the JDK come and go by a few; a leak would show once for each producer.
        assertThat(Thread.getAllStackTraces()).hasSizeLessThan(threads.size() + 10);
        assertThat(openFiles()).isLessThan(files + 10);
        await().pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(directBytes()).isLessThan(directBytes + 500L * PRODUCERS));
        assertThat(ManagementFactory.getPlatformMBeanServer()
                        .queryNames(new ObjectName("kafka.producer:client-id=" + name + ",*"), null))
                .isEmpty();
        assertThat(stored()).hasSize(PRODUCERS);
    }

    private void useAndClose(int number) {
        // Past the proxy, whose threads and sockets are in this JVM too.
        Map<String, Object> settings = settings(
                "bootstrap.servers=" + kafka.directBootstrapServers(),
                "compression.type=" + (number % 2 == 0 ? "none" : "zstd"));
        try (Producer<String, String> producer =
                new WaybillProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.send(record("x".repeat(200)), (metadata, error) -> {});
        }
    }

    private static long openFiles() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : 0;
    }

    /** The JDK frees a direct buffer when it is collected. */
    private static long directBytes() {
        System.gc();
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
    }
}
