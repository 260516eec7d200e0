import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The threads of one activity take iterations in turn, and wait for each until it is due. */
final class Activity implements Runnable {
    static final AtomicLong ITERATIONS = new AtomicLong();
    static final AtomicLong FAILED = new AtomicLong();
    static final AtomicLong TIMED_OUT = new AtomicLong();
    static final Latencies LATENCIES = new Latencies();

    /** Arrivals a second, in steps that may repeat. */
    static final class Rate {
        long[] at;
        double[] perSecond;
        long period;

        private int step;
        private long cycleStart;
        private double time;

        /** The time in nanoseconds at which so many more arrivals have come, or infinity. */
        double advance(double arrivals) {
            while (true) {
                boolean last = step + 1 == at.length;
                double end = last && period == 0 ? Double.POSITIVE_INFINITY : cycleStart + (last ? period : at[step + 1]);
                double left = perSecond[step] == 0 ? 0 : (end - time) * perSecond[step] / 1e9;
                if (arrivals < left) return time += arrivals / perSecond[step] * 1e9;
                if (Double.isInfinite(end) || end > Replay.duration) return Double.POSITIVE_INFINITY;
                arrivals -= left;
                time = end;
                cycleStart += last ? period : 0;
                step = last ? 0 : step + 1;
            }
        }
    }

    long count;
    long start;
    Rate rate; // null: back to back
    Random poisson; // null: evenly
    Runnable steps;
    long timeout;
    ClassLoader context; // null: the application loader
    /** Threads that a growing pool may still add. */
    long spareThreads;
    private long threads;
    private long busy;
    private long issued;

    synchronized Thread newThread() {
        Thread thread = new Thread(this);
        if (context != null) thread.setContextClassLoader(context);
        threads++;
        Replay.THREADS.add(thread);
        return thread;
    }

    /** When the last idle thread takes work, another is started to wait for the next iteration. */
    private synchronized void changeBusy(int change) {
        if ((busy += change) < threads || spareThreads == 0) return;
        spareThreads--;
        newThread().start();
    }

    /** When the next iteration is due; -1 if there is none. */
    private synchronized long takeNext() {
        if (issued++ >= count) return -1;
        if (rate == null) return Math.max(start, Replay.now());
        double gap = poisson != null ? -Math.log(1 - poisson.nextDouble()) : issued == 1 ? 0 : 1;
        return (long) Math.min(start + rate.advance(gap), Long.MAX_VALUE);
    }

    public void run() {
        try {
            for (long due; (due = takeNext()) >= 0; ) {
                for (long wait; (wait = due - Replay.now()) > 0; ) LockSupport.parkNanos(wait);
                if (Replay.now() - due > timeout) {
                    TIMED_OUT.incrementAndGet();
                    continue;
                }
                if (spareThreads > 0) changeBusy(1);
                iterate(due);
                if (spareThreads > 0) changeBusy(-1);
            }
            Replay.gauges.threadEnds();
        } catch (Throwable error) {
            Replay.fail(error);
        }
    }

    private void iterate(long due) {
        try {
            steps.run();
        } catch (OutOfMemoryError error) {
            FAILED.incrementAndGet();
            if (Replay.continueOnError) return;
            throw error;
        }
        ITERATIONS.incrementAndGet();
        LATENCIES.add(Replay.now() - due);
    }
}
