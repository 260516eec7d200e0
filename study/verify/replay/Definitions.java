import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicLong;
import sun.misc.Unsafe;

/** The `define` and `new_loader` steps. What only some JDKs have is called reflectively. */
final class Definitions implements Runnable {
    enum Into { NAMED_LOADER, NEW_LOADER, ANONYMOUS, LAMBDA }

    private static final AtomicLong CLASS_NUMBER = new AtomicLong();

    ClassFile file;
    long count;
    Into into = Into.NEW_LOADER;
    Loaders.Definer loader;
    Keeper keeper;
    final AtomicLong vacancies = new AtomicLong(1);
    long heap;
    String[] lookups = {};

    private Method spinner;
    private Object receiver;
    private Object[] arguments;

    static Class<?> defineNext(ClassFile file, Loaders.Definer loader) {
        Class<?> defined;
        synchronized (file) {
            file.renumber(CLASS_NUMBER.incrementAndGet());
            defined = loader.define(file.bytes);
        }
        return resolve(defined.getName(), defined.getClassLoader());
    }

    /** Links the class, and records `loader` as having asked for it. */
    private static Class<?> resolve(String name, ClassLoader loader) {
        try {
            return Class.forName(name, true, loader);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    static void lambdaBody() {}

    /** Finds this JDK's way to make a class without a loader of its own, and loads what that needs. */
    void prepare() throws Exception {
        if (into == Into.NAMED_LOADER || into == Into.NEW_LOADER) return;
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        if (into == Into.LAMBDA) {
            MethodType run = MethodType.methodType(void.class);
            spinner = method(Class.forName("java.lang.invoke.LambdaMetafactory"), "metafactory");
            arguments = new Object[] {lookup, "run", MethodType.methodType(Runnable.class), run,
                                      lookup.findStatic(Definitions.class, "lambdaBody", run), run};
        } else if ((spinner = method(MethodHandles.Lookup.class, "defineHiddenClass")) != null) {
            receiver = lookup;
            arguments = new Object[] {file.bytes, true, Array.newInstance(spinner.getParameterTypes()[2].getComponentType(), 0)};
        } else {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            receiver = instance.get(null);
            spinner = method(Unsafe.class, "defineAnonymousClass");
            arguments = new Object[] {Definitions.class, file.bytes, null};
        }
        for (int i = 0; i < 130; i++) spin(); // past this call's own inflation
        System.gc();
    }

    private static Method method(Class<?> owner, String name) {
        for (Method method : owner.getMethods()) {
            if (method.getName().equals(name)) return method;
        }
        return null;
    }

    private Object spin() {
        return Steps.call(spinner, receiver, arguments);
    }

    public void run() {
        if (vacancies.getAndAdd(-Math.max(count, 1)) <= 0) return;
        if (spinner != null) {
            Object[] made = new Object[(int) count];
            for (int i = 0; i < made.length; i++) made[i] = spin();
            keeper.add(made);
            return;
        }
        Loaders.Definer target = into == Into.NAMED_LOADER ? loader : new Loaders.Fresh(heap > 0 ? Steps.smallObjects(heap) : null);
        for (long i = 0; i < count; i++) defineNext(file, target);
        for (String name : lookups) resolve(name, (ClassLoader) target);
        keeper.add(target);
    }
}
