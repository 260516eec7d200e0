import java.lang.reflect.Method;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** What each kind of scenario step does on a real JVM. */
final class Steps {
    static Object sink; // keeps the JIT from removing an allocation
    private static final AtomicLong STEP_NUMBER = new AtomicLong();

    static final class Sequence implements Runnable {
        private final Runnable[] steps;
        private final long[] every;
        private final AtomicLong passes = new AtomicLong();

        Sequence(Runnable[] steps, long[] every) {
            this.steps = steps;
            this.every = every;
        }

        public void run() {
            long pass = passes.incrementAndGet();
            for (int i = 0; i < steps.length; i++) {
                if (pass % every[i] == 0) steps[i].run();
            }
        }
    }

    static final class Sometimes implements Runnable {
        private final Runnable step;
        private final double chance;
        private final Random random;

        Sometimes(Runnable step, double chance, Random random) {
            this.step = step;
            this.chance = chance;
            this.random = random;
        }

        public void run() {
            if (random.nextDouble() < chance) step.run();
        }
    }

    /** `compute` spins on the thread's own CPU clock, so pauses and other threads stretch it. */
    static final class Wait implements Runnable {
        private final long mean;
        private final boolean onCpu;
        private final Random exponential; // null: constant

        Wait(long mean, boolean onCpu, Random exponential) {
            this.mean = mean;
            this.onCpu = onCpu;
            this.exponential = exponential;
        }

        private long clock() {
            return onCpu ? Replay.gauges.threadCpuTime() : System.nanoTime();
        }

        public void run() {
            long end = clock() + (exponential == null ? mean : (long) (-mean * Math.log(1 - exponential.nextDouble())));
            for (long left; (left = end - clock()) > 0; ) {
                if (!onCpu) LockSupport.parkNanos(left);
            }
        }
    }

    static final class SystemGc implements Runnable {
        public void run() {
            System.gc();
            Replay.gauges.collected();
        }
    }

    static final class Allocate implements Runnable {
        private static final int ARRAY_HEADER = 16;
        private final int objects;
        private final int payload;
        private final Keeper keeper;

        Allocate(long bytes, long objectSize, Keeper keeper) {
            this.objects = (int) (bytes / objectSize);
            this.payload = (int) objectSize - ARRAY_HEADER;
            this.keeper = keeper;
        }

        public void run() {
            if (keeper.keepsNothing()) {
                for (int i = 0; i < objects; i++) sink = new byte[payload];
                sink = null;
                return;
            }
            byte[][] holder = new byte[objects][];
            for (int i = 0; i < objects; i++) holder[i] = new byte[payload];
            keeper.add(holder);
        }
    }

    static final class Release implements Runnable {
        private final Keeper.Pin pin;

        Release(Keeper.Pin pin) {
            this.pin = pin;
        }

        public void run() {
            pin.release();
        }
    }

    static final class FindClass implements Runnable {
        private final ClassLoader loader;
        private final long names;
        private final String[] present; // null: no loader has them
        private final boolean cached;
        // A miss's garbage grows with the name, so it has a usual length.
        private final String prefix = "com.example.step".concat(Long.toString(STEP_NUMBER.incrementAndGet())).concat(".AbsentHandler");
        private final AtomicLong passes = new AtomicLong();

        FindClass(ClassLoader loader, long names, String[] present, long cache) {
            this.loader = loader;
            this.names = names;
            this.present = present;
            this.cached = names <= cache;
            find(prefix);
        }

        public void run() {
            long pass = passes.getAndIncrement();
            if (cached && pass >= names) return;
            find(present != null ? present[(int) (pass % names)] : prefix.concat(Long.toString(pass % names)));
        }

        private void find(String name) {
            try {
                loader.loadClass(name);
            } catch (ClassNotFoundException expected) {
                sink = null;
            }
        }
    }

    /** So many bytes, in objects like those of a started application. */
    static Object smallObjects(long bytes) {
        byte[][][] blocks = new byte[(int) (bytes / (1024 * 52)) + 1][][];
        for (int block = 0; block < blocks.length; block++, bytes -= 1024 * 52) {
            blocks[block] = new byte[(int) Math.min(bytes / 52, 1024)][];
            for (int i = 0; i < blocks[block].length; i++) blocks[block][i] = new byte[32];
        }
        return blocks;
    }

    static Object call(Method method, Object receiver, Object[] arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw unwrapped(e);
        }
    }

    /** An OutOfMemoryError inside a reflective call must come out as itself. */
    static RuntimeException unwrapped(ReflectiveOperationException e) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) throw (Error) cause;
        }
        return new IllegalStateException(e);
    }
}
