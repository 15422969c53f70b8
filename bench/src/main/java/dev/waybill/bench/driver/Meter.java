package dev.waybill.bench.driver;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

/** What the whole process has used since this meter was made. */
final class Meter {
    private static final OperatingSystemMXBean PROCESS =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    private final Map<Long, Long> allocatedAtStart = allocatedByThread();
    private final long compilingAtStartMs = compilingMs();
    private final long cpuAtStartNs = PROCESS.getProcessCpuTime();
    private final long startNs = System.nanoTime();

    void readTo(Map<String, Long> result) {
        result.put("elapsed_ns", System.nanoTime() - startNs);
        result.put("cpu_ns", PROCESS.getProcessCpuTime() - cpuAtStartNs);
        result.put("compiling_ms", compilingMs() - compilingAtStartMs);
        long allocated = 0;
        for (Map.Entry<Long, Long> thread : allocatedByThread().entrySet()) {
            allocated += thread.getValue() - allocatedAtStart.getOrDefault(thread.getKey(), 0L);
        }
        result.put("allocated_bytes", allocated);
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
