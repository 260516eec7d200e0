import java.io.ObjectStreamClass;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicLong;

/** The reflective targets of one group, called in turn. */
final class Reflection {
    enum Kind { METHOD, CONSTRUCTOR, SERIALIZATION }

    private static final Class<?>[] SIGNATURE = {Runnable.class};
    private final Kind kind;
    private final Class<?>[] classes;
    private final String[] names;
    private final Object[] cached;
    private final int count;
    private final AtomicLong calls = new AtomicLong();

    Reflection(Kind kind, int count, int perClass, boolean cache, Loaders.Definer loader) throws Exception {
        this.kind = kind;
        this.count = count;
        ClassFile file = kind == Kind.METHOD ? ClassFile.reflectionTarget(perClass) : ClassFile.constructible();
        classes = new Class<?>[(count + perClass - 1) / perClass];
        for (int i = 0; i < classes.length; i++) classes[i] = Definitions.defineNext(file, loader);
        names = new String[perClass];
        for (int i = 0; i < perClass; i++) names[i] = ("m" + i).intern();
        cached = cache ? new Object[count] : null;
        // For serialization the lookup itself makes the accessor, so only the machinery is loaded beforehand.
        if (kind == Kind.SERIALIZATION) ObjectStreamClass.lookup(Definitions.defineNext(file, loader));
        for (int i = 0; cache && kind != Kind.SERIALIZATION && i < count; i++) cached[i] = lookUp(i);
    }

    private Object lookUp(int index) {
        Class<?> owner = classes[index / names.length];
        try {
            if (kind == Kind.METHOD) return owner.getDeclaredMethod(names[index % names.length], SIGNATURE);
            return kind == Kind.CONSTRUCTOR ? owner.getDeclaredConstructor(SIGNATURE) : ObjectStreamClass.lookup(owner);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The `invoke` step. */
    final class Invoke implements Runnable {
        private final long times;
        private final Object[] inner;

        Invoke(long times, Runnable inner) {
            this.times = times;
            this.inner = new Object[] {inner};
        }

        public void run() {
            int index = (int) (calls.getAndIncrement() % count);
            Object target = cached != null && cached[index] != null ? cached[index] : lookUp(index);
            if (cached != null && cached[index] == null) cached[index] = target;
            try {
                for (long i = 0; i < times; i++) {
                    if (kind == Kind.METHOD) {
                        ((Method) target).invoke(null, inner);
                    } else if (kind == Kind.CONSTRUCTOR) {
                        ((Constructor<?>) target).newInstance(inner);
                    } else {
                        ((Runnable) inner[0]).run();
                    }
                }
            } catch (ReflectiveOperationException e) {
                throw Steps.unwrapped(e);
            }
        }
    }
}
