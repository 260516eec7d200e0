import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The class loaders that a scenario defines classes in and searches. */
final class Loaders {
    static final AtomicLong MISSES = new AtomicLong();
    static final AtomicLong BLOCKED_NANOS = new AtomicLong();
    static final ClassLoader APP = Loaders.class.getClassLoader();

    interface Definer {
        Class<?> define(byte[] bytes);
    }

    /** `"loader": "new"`: no jars, and not parallel capable, like a script engine's. */
    static final class Fresh extends ClassLoader implements Definer {
        private final Object statics;

        Fresh(Object statics) {
            super(APP);
            this.statics = statics;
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

        boolean childFirst;
        /** It forgets them all when it is full, which for names that come in turn is as good as any other rule. */
        final Set<String> notFound = Collections.newSetFromMap(new ConcurrentHashMap<String, Boolean>());
        long mostNotFound;

        PerNameLock(URL[] jars, ClassLoader parent) {
            super(jars, parent);
        }

        public Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            long asked = System.nanoTime();
            synchronized (getClassLoadingLock(name)) {
                BLOCKED_NANOS.addAndGet(System.nanoTime() - asked);
                if (!childFirst || name.startsWith("java.")) return super.loadClass(name, resolve);
                Class<?> loaded = findLoadedClass(name);
                try {
                    return loaded != null ? loaded : findClass(name);
                } catch (ClassNotFoundException notHere) {
                    return getParent().loadClass(name);
                }
            }
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            MISSES.incrementAndGet(); // the jars hold no classes
            if (mostNotFound > 0) {
                if (!notFound.add(name)) throw new ClassNotFoundException(name);
                if (notFound.size() > mostNotFound) notFound.clear();
            }
            return super.findClass(name);
        }
    }

    /** A named loader with one lock: a subclass is parallel capable only if it registers too. */
    static final class OneLock extends PerNameLock {
        OneLock(URL[] jars, ClassLoader parent) {
            super(jars, parent);
        }
    }
}
