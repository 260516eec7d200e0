import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.atomic.AtomicLong;

/** The class loaders that a scenario defines classes in and searches. */
final class Loaders {
    static final AtomicLong MISSES = new AtomicLong();
    static final AtomicLong BLOCKED_NANOS = new AtomicLong();
    private static final ClassLoader APP = Loaders.class.getClassLoader();

    interface Definer {
        Class<?> define(byte[] bytes);
    }

    /** `"loader": "new"`: no jars, and not parallel capable, like a script engine's. */
    static final class Fresh extends ClassLoader implements Definer {
        Fresh() {
            super(APP);
        }

        public Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    /** A named loader with one lock for each class name. */
    static class PerNameLock extends URLClassLoader implements Definer {
        static {
            registerAsParallelCapable();
        }

        PerNameLock(URL[] jars) {
            super(jars, APP);
        }

        public Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            long asked = System.nanoTime();
            synchronized (getClassLoadingLock(name)) {
                BLOCKED_NANOS.addAndGet(System.nanoTime() - asked);
                return super.loadClass(name, resolve);
            }
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            MISSES.incrementAndGet(); // the jars hold no classes
            return super.findClass(name);
        }
    }

    /** A named loader with one lock: a subclass is parallel capable only if it registers too. */
    static final class OneLock extends PerNameLock {
        OneLock(URL[] jars) {
            super(jars);
        }
    }
}
