import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** Nanoseconds in logarithmic buckets, 32 to each doubling. Adding allocates nothing. */
final class Latencies {
    private final AtomicLongArray buckets = new AtomicLongArray(64 * 32);
    private final AtomicLong sum = new AtomicLong();

    void add(long nanos) {
        int shift = Math.max(58 - Long.numberOfLeadingZeros(nanos), 0);
        buckets.incrementAndGet(shift * 32 + (int) (nanos >> shift));
        sum.addAndGet(nanos);
    }

    long mean(long count) {
        return count == 0 ? 0 : sum.get() / count;
    }

    long p99(long count) {
        long above = 0;
        int bucket = buckets.length() - 1;
        while (bucket > 0 && (above += buckets.get(bucket)) <= count / 100) bucket--;
        int shift = Math.max(bucket / 32 - 1, 0);
        return ((long) (bucket - shift * 32) << shift) + (1L << shift) / 2;
    }
}
