import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The program behind the recorded logs. Usage: Workload KIND ROUNDS. A round allocates about 1 MB. */
public final class Workload {
    /** Defined again and again, each time in a loader of its own. */
    public static final class Script {
        public int run(int value) {
            return value + 1;
        }
    }

    private static final class OneClassLoader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass("Workload$Script", code, 0, code.length);
        }
    }

    static Object sink;

    public static void main(String[] args) throws Exception {
        String kind = args[0];
        int rounds = Integer.parseInt(args[1]);
        byte[] script = read("Workload$Script.class");
        Object[] cache = new Object[40000];
        List<Object> leaked = new ArrayList<Object>();
        int next = 0;
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < 4096; i++) {
                byte[] block = new byte[240];
                sink = block;
                if (i % (kind.equals("promotion") || kind.equals("leak") ? 3 : 40) == 0) cache[next++ % cache.length] = block;
                if (kind.equals("leak") && i % 30 == 0) leaked.add(block);
            }
            if (kind.startsWith("class")) {
                for (int i = 0; i < 30; i++) {
                    Class<?> defined = new OneClassLoader().define(script);
                    if (kind.equals("class-leak")) leaked.add(defined);
                }
            }
            if (kind.equals("humongous")) sink = new byte[3 << 20];
            if (kind.equals("explicit") && round % 100 == 99) System.gc();
            if (kind.equals("chatty") && round % 25 == 0) System.out.println("[main] INFO round " + round + " done");
            if (kind.equals("reflective") && round == 0) {
                for (Method method : Math.class.getMethods()) {
                    if (Arrays.equals(method.getParameterTypes(), new Class<?>[] {double.class})) method.invoke(null, 1.0);
                }
            }
            Thread.sleep(1);
        }
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            System.out.println("bean " + bean.getName() + " " + bean.getCollectionCount());
        }
    }

    private static byte[] read(String name) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        InputStream in = Workload.class.getResourceAsStream(name);
        for (int b = in.read(); b >= 0; b = in.read()) bytes.write(b);
        return bytes.toByteArray();
    }
}
