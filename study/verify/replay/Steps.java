import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** What each kind of scenario step does on a real JVM. */
final class Steps {
    static Object sink; // keeps the JIT from removing an allocation
    private static final AtomicLong CLASS_NUMBER = new AtomicLong();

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

    static final class Define implements Runnable {
        private final ClassFile file;
        private final long count;
        private final Loaders.Definer loader; // null: a new one on each pass
        private final Keeper keeper;
        private final AtomicLong vacancies;

        Define(ClassFile file, long count, Loaders.Definer loader, Keeper keeper, long distinct) {
            this.vacancies = new AtomicLong(distinct);
            this.file = file;
            this.count = count;
            this.loader = loader;
            this.keeper = keeper;
        }

        public void run() {
            if (vacancies.getAndAdd(-count) <= 0) return;
            Loaders.Definer target = loader != null ? loader : new Loaders.Fresh();
            for (long i = 0; i < count; i++) defineNext(file, target);
            keeper.add(target);
        }
    }

    /** The reflective methods of one group, called in turn. */
    static final class MethodGroup {
        private static final Class<?>[] SIGNATURE = {Runnable.class};
        private final Class<?>[] classes;
        private final String[] names;
        private final Method[] cached;
        private final int count;
        private final AtomicLong calls = new AtomicLong();

        MethodGroup(int count, int perClass, boolean cache, Loaders.Definer loader) throws Exception {
            this.count = count;
            ClassFile file = ClassFile.reflectionTarget(perClass);
            classes = new Class<?>[(count + perClass - 1) / perClass];
            for (int i = 0; i < classes.length; i++) classes[i] = defineNext(file, loader);
            names = new String[perClass];
            for (int i = 0; i < perClass; i++) names[i] = ("m" + i).intern();
            cached = cache ? new Method[count] : null;
            for (int i = 0; cache && i < count; i++) cached[i] = lookUp(i);
        }

        Method next() throws NoSuchMethodException {
            int index = (int) (calls.getAndIncrement() % count);
            return cached != null ? cached[index] : lookUp(index);
        }

        private Method lookUp(int index) throws NoSuchMethodException {
            return classes[index / names.length].getDeclaredMethod(names[index % names.length], SIGNATURE);
        }
    }

    static final class Invoke implements Runnable {
        private final MethodGroup group;
        private final long count;
        private final Object[] inner;

        Invoke(MethodGroup group, long count, Runnable inner) {
            this.group = group;
            this.count = count;
            this.inner = new Object[] {inner};
        }

        public void run() {
            try {
                Method method = group.next();
                for (long i = 0; i < count; i++) method.invoke(null, inner);
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof Error) throw (Error) e.getCause();
                throw new IllegalStateException(e);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static Class<?> defineNext(ClassFile file, Loaders.Definer loader) {
        Class<?> defined;
        synchronized (file) {
            file.renumber(CLASS_NUMBER.incrementAndGet());
            defined = loader.define(file.bytes);
        }
        try {
            return Class.forName(defined.getName(), true, defined.getClassLoader()); // links it
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
