import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * A pool whose every request fails behind reflective calls, and is logged by log4j2. Usage: Storm THREADS LAYERS
 * SPINS SLEEP_MS SECONDS. It warms up for three seconds, prints "warm", and at the end the requests a second since.
 */
public final class Storm {
    private static final Logger LOGGER = LogManager.getLogger("storm");
    private static final AtomicLong DONE = new AtomicLong();
    private static final Method[] LAYERS = new Method[3];
    static long sink;

    public static void layer0(int left) throws Exception {
        call(left);
    }

    public static void layer1(int left) throws Exception {
        call(left);
    }

    public static void layer2(int left) throws Exception {
        call(left);
    }

    private static void call(int left) throws Exception {
        if (left == 0) {
            LOGGER.error("request failed", new IllegalStateException("no stock"));
        } else {
            LAYERS[left - 1].invoke(null, left - 1);
        }
    }

    private static void serve(int layers, int spins, int sleep) {
        try {
            while (true) {
                long state = sink | 1;
                for (int i = 0; i < spins; i++) state = state * 6364136223846793005L + Long.numberOfTrailingZeros(state);
                sink = state;
                if (sleep > 0) Thread.sleep(sleep);
                call(layers);
                DONE.incrementAndGet();
            }
        } catch (Exception error) {
            throw new IllegalStateException(error);
        }
    }

    public static void main(String[] args) throws Exception {
        int[] numbers = new int[args.length];
        for (int i = 0; i < args.length; i++) numbers[i] = Integer.parseInt(args[i]);
        for (int i = 0; i < LAYERS.length; i++) LAYERS[i] = Storm.class.getMethod("layer" + i, int.class);
        for (int i = 0; i < numbers[0]; i++) {
            Thread worker = new Thread(() -> serve(numbers[1], numbers[2], numbers[3]), "http-exec-" + i);
            worker.setDaemon(true);
            worker.start();
        }
        Thread.sleep(3000);
        System.out.println("warm");
        long before = DONE.get();
        long start = System.nanoTime();
        Thread.sleep(1000L * numbers[4]);
        System.out.println("rate " + (DONE.get() - before) * 1e9 / (System.nanoTime() - start));
        Runtime.getRuntime().halt(0);
    }
}
