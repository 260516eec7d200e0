import java.io.File;
import jdk.internal.perf.PerfCounter;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/**
 * Asks a real web application's loader for classes that do not exist, and prints what that did. It opens no port.
 * Arguments: the application's folder, the searches, the milliseconds between them, and how many names they use.
 */
public final class Misses {
    public static void main(String[] arguments) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(new File(arguments[0]).getParent());
        tomcat.getEngine().setBackgroundProcessorDelay(1);
        Context context = tomcat.addContext("", arguments[0]);
        tomcat.start();
        ClassLoader loader = context.getLoader().getClassLoader();
        boolean childFirst = loader.getResource("Misses.class").toString().contains("WEB-INF");

        // As in a running application, the jars are open at first.
        loader.getResource("nothing");
        long before = PerfCounter.getZipFileCount().get();
        long start = System.currentTimeMillis();
        for (int search = 0; search < Integer.parseInt(arguments[1]); search++) {
            Thread.sleep(Math.max(start + search * Long.parseLong(arguments[2]) - System.currentTimeMillis(), 0));
            try {
                loader.loadClass("missing.Class" + search % Integer.parseInt(arguments[3]));
                throw new IllegalStateException("found a class that does not exist");
            } catch (ClassNotFoundException expected) {
                // That is the point.
            }
        }
        System.out.printf("{\"jar_opens\": %d, \"parallel_capable\": %b, \"child_first\": %b}%n",
                PerfCounter.getZipFileCount().get() - before, loader.isRegisteredAsParallelCapable(), childFirst);
        Runtime.getRuntime().halt(0);
    }
}
