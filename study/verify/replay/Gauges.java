import com.sun.management.ThreadMXBean;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.RuntimeMXBean;
import java.lang.reflect.Field;
import java.util.ArrayList;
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
    private final List<MemoryPoolMXBean> codeCache = new ArrayList<>();
    private final byte[] status = new byte[4096];
    private Class<?> generator; // absent from JDK 22 on
    private Unsafe unsafe;

    Gauges() throws ReflectiveOperationException {
        threadCpuTime();
        threads.getThreadAllocatedBytes(Thread.currentThread().getId());
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace") || pool.getName().endsWith("Perm Gen")) metaspace = pool;
            if (pool.getName().equals("Compressed Class Space")) classSpace = pool;
            if (pool.getName().startsWith("Code")) codeCache.add(pool);
        }
        for (String prefix : new String[] {"sun", "jdk.internal"}) {
            try {
                generator = Class.forName(prefix + ".reflect.MethodAccessorGenerator");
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

    void stillRunning(Object[] workers) {
        for (Object thread : workers) allocated.addAndGet(Math.max(threads.getThreadAllocatedBytes(((Thread) thread).getId()), 0));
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
                .append(" accessors_generated=").append(accessors("methodSymnum"))
                .append(" constructor_accessors=").append(accessors("constructorSymnum") + accessors("serializationConstructorSymnum"))
                .append(" timeouts=").append(Activity.TIMED_OUT.get())
                .append(" threads_peak=").append(Replay.THREADS.size())
                .append(" code_cache=").append(codeCache())
                .append(" process_peak=").append(processPeak())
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

    private int accessors(String counter) {
        if (generator == null) return 0;
        for (Field field : generator.getDeclaredFields()) {
            if (field.getName().equals(counter)) return unsafe.getInt(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field));
        }
        return 0;
    }

    private long codeCache() {
        long total = 0;
        for (MemoryPoolMXBean pool : codeCache) total += pool.getPeakUsage().getUsed();
        return total;
    }

    /** Zero where the system is not Linux. */
    private long processPeak() {
        try (FileInputStream file = new FileInputStream("/proc/self/status")) {
            String text = new String(status, 0, 0, file.read(status));
            int at = text.indexOf("VmHWM:") + 6;
            return 1024 * Long.parseLong(text.substring(at, text.indexOf("kB", at)).trim());
        } catch (IOException unavailable) {
            return 0;
        }
    }
}
