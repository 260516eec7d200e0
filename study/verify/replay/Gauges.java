import com.sun.management.ThreadMXBean;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.RuntimeMXBean;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import sun.misc.Unsafe;

/** Reads the JVM's own counters. After its first use it loads no class, so it works in a full Metaspace. */
final class Gauges {
    private final ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
    private final RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final AtomicLong allocated = new AtomicLong();
    private volatile long heapAfterGc;
    private MemoryPoolMXBean metaspace;
    private MemoryPoolMXBean classSpace;
    private Field accessorCounter; // absent from JDK 22 on
    private Unsafe unsafe;

    Gauges() throws ReflectiveOperationException {
        threadCpuTime();
        threads.getThreadAllocatedBytes(Thread.currentThread().getId());
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace") || pool.getName().endsWith("Perm Gen")) metaspace = pool;
            if (pool.getName().equals("Compressed Class Space")) classSpace = pool;
        }
        for (String prefix : new String[] {"sun", "jdk.internal"}) {
            try {
                accessorCounter = Class.forName(prefix + ".reflect.MethodAccessorGenerator")
                        .getDeclaredField("methodSymnum");
            } catch (ClassNotFoundException otherPackage) {
                continue;
            }
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            unsafe = (Unsafe) instance.get(null);
        }
    }

    long threadCpuTime() {
        return threads.getCurrentThreadCpuTime();
    }

    void threadEnds() {
        allocated.addAndGet(threads.getThreadAllocatedBytes(Thread.currentThread().getId()));
    }

    void stillRunning(List<Thread> workers) {
        for (Thread thread : workers) allocated.addAndGet(Math.max(threads.getThreadAllocatedBytes(thread.getId()), 0));
    }

    void collected() {
        heapAfterGc = heapUsed();
    }

    private static long heapUsed() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    void print(String moment, String outcome) {
        long iterations = Activity.ITERATIONS.get();
        StringBuilder line = new StringBuilder(512).append(moment)
                .append(" uptime_ms=").append(runtime.getUptime())
                .append(" iterations=").append(iterations)
                .append(" classes_loaded=").append(classes.getTotalLoadedClassCount())
                .append(" classes_unloaded=").append(classes.getUnloadedClassCount())
                .append(" accessors_generated=").append(accessors())
                .append(" loader_misses=").append(Loaders.MISSES.get())
                .append(" metaspace_used=").append(metaspace.getUsage().getUsed())
                .append(" metaspace_committed=").append(metaspace.getUsage().getCommitted())
                .append(" metaspace_peak_used=").append(metaspace.getPeakUsage().getUsed())
                .append(" metaspace_peak_committed=").append(metaspace.getPeakUsage().getCommitted())
                .append(" class_space_used=").append(classSpace == null ? 0 : classSpace.getUsage().getUsed())
                .append(" class_space_peak_used=").append(classSpace == null ? 0 : classSpace.getPeakUsage().getUsed())
                .append(" heap_used=").append(heapUsed())
                .append(" heap_after_full_gc=").append(heapAfterGc)
                .append(" heap_allocated=").append(allocated.get())
                .append(" failed_iterations=").append(Activity.FAILED.get())
                .append(" loader_blocked_ns=").append(Loaders.BLOCKED_NANOS.get())
                .append(" latency_mean_ns=").append(Activity.LATENCIES.mean(iterations))
                .append(" latency_p99_ns=").append(Activity.LATENCIES.p99(iterations))
                .append(" | ").append(outcome);
        System.out.println(line.toString());
    }

    private int accessors() {
        if (accessorCounter == null) return 0;
        return unsafe.getInt(unsafe.staticFieldBase(accessorCounter), unsafe.staticFieldOffset(accessorCounter));
    }
}
