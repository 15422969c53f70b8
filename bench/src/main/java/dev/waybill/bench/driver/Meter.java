package dev.waybill.bench.driver;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** What the whole process has used since this meter was made. */
final class Meter {
    private static final OperatingSystemMXBean PROCESS =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    private static final Pattern PRODUCER_THREAD = Pattern.compile("waybill-.*|kafka-producer-.*");

    private final Map<Long, Long> producerCpuAtStart = producerCpuByThread();
    private final Map<Long, Long> allocatedAtStart = allocatedByThread();
    private final long compilingAtStartMs = compilingMs();
    private final long cpuAtStartNs = PROCESS.getProcessCpuTime();
    private final long startNs = System.nanoTime();

    void readTo(Map<String, Long> result) {
        result.put("elapsed_ns", System.nanoTime() - startNs);
        result.put("cpu_ns", PROCESS.getProcessCpuTime() - cpuAtStartNs);
        result.put("compiling_ms", compilingMs() - compilingAtStartMs);
        result.put("allocated_bytes", growth(allocatedAtStart, allocatedByThread()));
        result.put("producer_cpu_ns", growth(producerCpuAtStart, producerCpuByThread()));
    }

    private static long growth(Map<Long, Long> before, Map<Long, Long> after) {
        return after.entrySet().stream()
                .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
                .sum();
    }

    /** The reachable heap and the direct buffers. This stops the process for a full collection. */
    static long liveBytes() {
        System.gc();
        // The pools remember their use at the collection's end; their current use includes what was allocated since.
        long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        long direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        return heap + direct;
    }

    private static long compilingMs() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }

    private static Map<Long, Long> producerCpuByThread() {
        Map<Long, Long> cpuNs = new HashMap<>();
        for (ThreadInfo thread : THREADS.getThreadInfo(THREADS.getAllThreadIds())) {
            if (thread != null
                    && PRODUCER_THREAD.matcher(thread.getThreadName()).matches()) {
                cpuNs.put(thread.getThreadId(), THREADS.getThreadCpuTime(thread.getThreadId()));
            }
        }
        cpuNs.values().removeIf(ended -> ended < 0);
        return cpuNs;
    }

    private static Map<Long, Long> allocatedByThread() {
        long[] ids = THREADS.getAllThreadIds();
        long[] bytes = THREADS.getThreadAllocatedBytes(ids);
        Map<Long, Long> allocated = new HashMap<>();
        for (int i = 0; i < ids.length; i++) {
            if (bytes[i] >= 0) {
                allocated.put(ids[i], bytes[i]);
            }
        }
        return allocated;
    }
}
