/** Where log4j2 is not at hand: renders an exception, and for `extended` makes the class searches that it would. */
public final class LogStandIn implements Runnable {
    private static final ClassLoader OWN = LogStandIn.class.getClassLoader();
    private final boolean extended;

    public LogStandIn(String pattern) {
        extended = !pattern.equals("plain");
        run();
    }

    public void run() {
        StringBuilder text = new StringBuilder();
        for (StackTraceElement frame : new IllegalStateException().getStackTrace()) {
            text.append("\tat ").append(frame).append('\n');
            if (!extended || !frame.getClassName().contains(".GeneratedMethodAccessor")) continue;
            for (ClassLoader loader : new ClassLoader[] {OWN, Thread.currentThread().getContextClassLoader(), OWN, OWN}) {
                try {
                    loader.loadClass(frame.getClassName());
                } catch (ClassNotFoundException always) {
                    text.append('?');
                }
            }
        }
        Steps.sink = text;
    }
}
