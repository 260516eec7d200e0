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
import java.util.concurrent.locks.LockSupport;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Runs a scenario, which jvmsim has flattened into words, on the JVM at hand. */
public final class Replay {
    static Gauges gauges;
    static long duration;
    static boolean continueOnError;
    /** What an activity keeps for ever must outlive its threads. */
    private static final List<Object> HELD = new ArrayList<>();
    private static byte[] reserve = new byte[256 << 10]; // freed to report from a full heap
    private static volatile long origin;
    private static volatile Throwable failure;

    private final Iterator<String> words;
    private final List<Loaders.PerNameLock> loaders = new ArrayList<>();
    private final List<Steps.MethodGroup> groups = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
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
        for (Thread thread : replay.threads) thread.start();
        for (Thread thread : replay.threads) {
            while (thread.isAlive() && now() < duration) thread.join(Math.max((duration - now()) / 1000000, 1));
        }
        if (now() >= duration) gauges.stillRunning(replay.threads);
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
        new Steps.Define(ClassFile.shaped(1, 2, 0, 0), 1, null, new Keeper(0, 0), 1).run();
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
            Loaders.PerNameLock loader = number() != 0 ? new Loaders.PerNameLock(jars) : new Loaders.OneLock(jars);
            loader.findResource("absent"); // opens the jars
            loaders.add(loader);
        } else if (kind.equals("methods")) {
            groups.add(new Steps.MethodGroup((int) number(), (int) number(), number() != 0, loader()));
        } else if (kind.equals("pad")) {
            pad(number(), number(), number());
        } else {
            declareActivity();
        }
    }

    /** Brings this small JVM up to the scenario's baseline. */
    private void pad(long classes, long methodsEach, long heap) throws IOException {
        ClassFile file = ClassFile.shaped((int) methodsEach, 64, 4, 10);
        for (long i = 0; i < classes; i++) Steps.defineNext(file, loaders.get(0));
        for (; heap > 0; heap -= 1024 * 52) {
            byte[][] block = new byte[1024][];
            for (int i = 0; i < block.length; i++) block[i] = new byte[32];
            HELD.add(block);
        }
        System.gc(); // or the scenario's first collection would have all this to copy
    }

    private void declareActivity() throws Exception {
        Activity activity = new Activity();
        HELD.add(activity);
        long threadCount = number();
        activity.count = number();
        activity.start = number();
        activity.rate = rate((int) number());
        activity.poisson = number() != 0 ? new Random(random.nextLong()) : null;
        ClassLoader context = loader();
        activity.steps = sequence();
        for (long i = 0; i < threadCount; i++) {
            Thread thread = new Thread(activity);
            if (context != loaders.get(0)) thread.setContextClassLoader(context);
            threads.add(thread);
        }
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
                ClassFile file = ClassFile.shaped((int) number(), (int) number(), (int) number(), (int) number());
                return new Steps.Define(file, number(), loader(), keeper(), number());
            case "invoke":
                return new Steps.Invoke(groups.get((int) number()), number(), sequence());
            case "log_exception":
                return (Runnable) Class.forName(words.next()).getConstructor(String.class).newInstance(words.next());
            default:
                throw new IllegalArgumentException("unknown step: " + kind);
        }
    }

    /** Null stands for a new one each time. */
    private Loaders.PerNameLock loader() {
        int index = (int) number();
        return index < 0 ? null : loaders.get(index);
    }

    private Keeper keeper() {
        return new Keeper(number(), number());
    }

    private long number() {
        return Long.parseLong(words.next());
    }

    /** In millionths, because parsing a double would load classes. */
    private double fraction() {
        return number() / 1e6;
    }
}
