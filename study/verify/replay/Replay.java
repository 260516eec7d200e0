import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Vector;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Runs a scenario, which jvmsim has flattened into words, on the JVM at hand. */
public final class Replay {
    static Gauges gauges;
    static final List<Thread> THREADS = new Vector<>();
    static long duration;
    static boolean continueOnError;
    /** What an activity keeps for ever must outlive its threads. */
    private static final List<Object> HELD = new ArrayList<>();
    private static byte[] reserve = new byte[256 << 10]; // freed to report from a full heap
    private static volatile long origin;
    private static volatile Throwable failure;

    private final Iterator<String> words;
    private final List<Loaders.PerNameLock> loaders = new ArrayList<>();
    private final List<Keeper.Pin> pins = new ArrayList<>();
    private final List<Reflection> groups = new ArrayList<>();
    private final Random random;

    private Replay(String file) throws IOException {
        try (RandomAccessFile input = new RandomAccessFile(file, "r")) {
            words = Arrays.asList(input.readLine().split(" ")).iterator();
        }
        duration = number();
        continueOnError = number() != 0;
        random = new Random(number());
    }

    /** `jars COUNT`, `baseline WORDS_FILE` or `run WORDS_FILE`. */
    public static void main(String[] args) throws Exception {
        haltWithParent();
        if (args[0].equals("jars")) writeJars(Integer.parseInt(args[1]));
        gauges = new Gauges();
        Replay replay = new Replay(args[1]);
        while (replay.words.hasNext()) replay.declare(replay.words.next());
        warmUp();
        if (args[0].equals("baseline")) System.gc();
        gauges.print("start", "");
        if (args[0].equals("baseline")) Runtime.getRuntime().halt(0);
        origin = System.nanoTime();
        for (int i = 0, first = THREADS.size(); i < first; i++) THREADS.get(i).start();
        for (int i = 0; i < THREADS.size(); i++) {
            Thread thread = THREADS.get(i);
            while (thread.isAlive() && now() < duration) thread.join(Math.max((duration - now()) / 1000000, 1));
        }
        if (now() >= duration) gauges.stillRunning(THREADS.toArray());
        finish();
    }

    static long now() {
        return System.nanoTime() - origin;
    }

    static void fail(Throwable error) {
        failure = error; // if finish() fails too, main still reports it
        reserve = null;
        finish();
    }

    /** Standard input closes when jvmsim ends, however it ends. */
    private static void haltWithParent() {
        Thread watcher = new Thread() {
            @Override
            public void run() {
                try {
                    System.in.read();
                } catch (IOException closed) {
                    // the same as its end
                }
                Runtime.getRuntime().halt(1);
            }
        };
        watcher.setDaemon(true);
        watcher.start();
    }

    private static void writeJars(int count) throws IOException {
        for (int jar = 0; jar < count; jar++) {
            try (ZipOutputStream zip = new ZipOutputStream(new java.io.BufferedOutputStream(new FileOutputStream(jar + ".jar")))) {
                for (int entry = 0; entry < 100; entry++) zip.putNextEntry(new ZipEntry("lib" + jar + "/resource" + entry));
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** Loads what the run itself would otherwise load late. */
    private static void warmUp() throws Exception {
        LockSupport.parkNanos(1);
        Class.forName("java.lang.Shutdown");
        Class.forName("java.lang.reflect.InvocationTargetException");
        Definitions one = new Definitions();
        one.file = ClassFile.shaped(1, 2, 0, 0);
        one.count = 1;
        one.keeper = new Keeper(0, 0, 0, 0, null);
        one.run();
        gauges.print("warm", "");
    }

    private static synchronized void finish() {
        Throwable cause = failure;
        while (cause != null && cause.getCause() != null) cause = cause.getCause();
        gauges.print("end", cause == null ? "completed" : cause instanceof OutOfMemoryError ? cause.getMessage() : cause.toString());
        Runtime.getRuntime().halt(0);
    }

    private void declare(String kind) throws Exception {
        if (kind.equals("loader")) {
            URL[] jars = new URL[(int) number()];
            for (int i = 0; i < jars.length; i++) jars[i] = new File(i + ".jar").toURI().toURL();
            boolean parallelCapable = number() != 0;
            ClassLoader parent = asked((int) number());
            Loaders.PerNameLock loader = parallelCapable ? new Loaders.PerNameLock(jars, parent) : new Loaders.OneLock(jars, parent);
            loader.childFirst = number() != 0 && !loaders.isEmpty();
            loader.mostNotFound = number();
            loader.findResource("absent"); // opens the jars
            loaders.add(loader);
        } else if (kind.equals("methods")) {
            groups.add(new Reflection(Reflection.Kind.values()[(int) number()], (int) number(), (int) number(), number() != 0, loader()));
        } else if (kind.equals("pin")) {
            pins.add(new Keeper.Pin(number() != 0));
        } else if (kind.equals("pad")) {
            pad(number(), number(), number());
        } else {
            declareActivity();
        }
    }

    /** Brings this small JVM up to the scenario's baseline. */
    private void pad(long classes, long methodsEach, long heap) throws IOException {
        ClassFile file = ClassFile.shaped((int) methodsEach, 64, 4, 10);
        for (long i = 0; i < classes; i++) Definitions.defineNext(file, loaders.get(0));
        HELD.add(Steps.smallObjects(heap));
        System.gc(); // or the scenario's first collection would have all this to copy
    }

    private void declareActivity() throws Exception {
        Activity activity = new Activity();
        HELD.add(activity);
        long most = number();
        long first = Math.max(number(), 1);
        activity.spareThreads = most - first;
        activity.count = number();
        activity.start = number();
        activity.timeout = number();
        activity.rate = rate((int) number());
        activity.poisson = number() != 0 ? new Random(random.nextLong()) : null;
        int context = (int) number();
        activity.context = context == 0 ? null : loaders.get(context);
        activity.steps = sequence();
        for (long i = 0; i < first; i++) activity.newThread();
    }

    private Activity.Rate rate(int steps) {
        if (steps == 0) return null;
        Activity.Rate rate = new Activity.Rate();
        rate.period = number();
        rate.at = new long[steps];
        rate.perSecond = new double[steps];
        for (int i = 0; i < steps; i++) {
            rate.at[i] = number();
            rate.perSecond[i] = fraction();
        }
        return rate;
    }

    private Runnable sequence() throws Exception {
        Runnable[] steps = new Runnable[(int) number()];
        long[] every = new long[steps.length];
        for (int i = 0; i < steps.length; i++) {
            every[i] = number();
            double chance = fraction();
            steps[i] = step(words.next());
            if (chance < 1) steps[i] = new Steps.Sometimes(steps[i], chance, new Random(random.nextLong()));
        }
        return new Steps.Sequence(steps, every);
    }

    private Runnable step(String kind) throws Exception {
        switch (kind) {
            case "wait":
                return new Steps.Wait(number(), number() != 0, number() != 0 ? new Random(random.nextLong()) : null);
            case "system_gc":
                return new Steps.SystemGc();
            case "allocate":
                return new Steps.Allocate(number(), number(), keeper());
            case "define":
                return definitions();
            case "invoke":
                return groups.get((int) number()).new Invoke(number(), sequence());
            case "find_class":
                ClassLoader loader = asked((int) number());
                long names = number();
                int owner = (int) number();
                return new Steps.FindClass(loader, names, owner < 0 ? null : classesIn(owner, names), number());
            case "release":
                return new Steps.Release(pins.get((int) number()));
            case "log_exception":
                return (Runnable) Class.forName(words.next()).getConstructor(String.class).newInstance(words.next());
            default:
                throw new IllegalArgumentException("unknown step: " + kind);
        }
    }

    private Definitions definitions() throws Exception {
        Definitions step = new Definitions();
        step.file = ClassFile.shaped((int) number(), (int) number(), (int) number(), (int) number());
        step.count = number();
        step.into = Definitions.Into.values()[(int) number()];
        step.loader = loader();
        step.keeper = keeper();
        step.vacancies.set(number());
        step.heap = number();
        step.lookups = classesIn(0, number());
        step.prepare();
        return step;
    }

    /** Names of classes that this loader has. The real application loader takes them as files. */
    private String[] classesIn(int loader, long count) throws Exception {
        ClassFile file = ClassFile.shaped(0, 2, 0, 0);
        String[] names = new String[(int) count];
        for (int i = 0; i < names.length; i++) {
            names[i] = Definitions.defineNext(file, loaders.get(loader)).getName();
            if (loader != 0) continue;
            try (FileOutputStream out = new FileOutputStream(names[i].concat(".class"))) {
                out.write(file.bytes);
            }
            Class.forName(names[i]);
        }
        return names;
    }

    /** The loader that classes are defined in. For `app`, a child of the real one stands in. */
    private Loaders.PerNameLock loader() {
        return loaders.get((int) number());
    }

    private ClassLoader asked(int index) {
        return index == 0 ? Loaders.APP : loaders.get(index);
    }

    private Keeper keeper() {
        return new Keeper(number(), number(), (int) number(), fraction(), pin());
    }

    private Keeper.Pin pin() {
        int index = (int) number();
        return index < 0 ? null : pins.get(index);
    }

    private long number() {
        return Long.parseLong(words.next());
    }

    /** In millionths, because parsing a double would load classes. */
    private double fraction() {
        return number() / 1e6;
    }
}
