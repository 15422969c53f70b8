package dev.waybill.agent;

import java.io.PrintStream;

/**
 * Writes the agent's decisions to the standard error that the JVM started with. The application's logging will not
 * do: a log appender constructs its producer before that works, and a shaded client may have none that we can find.
 */
record AgentLog(PrintStream out) {
    private static final String LOGGER = "org.apache.kafka.clients.producer.waybill.agent";

    void info(String message) {
        print("INFO", message);
    }

    void warn(String message) {
        print("WARN", message);
    }

    void error(String message) {
        print("ERROR", message);
    }

    /** Also tells the SLF4J that {@code neighbour} logs to, if it has one, since that is where alerts look. */
    void errorInBothLogs(String message, Class<?> neighbour) {
        error(message);
        try {
            ClassLoader loader = neighbour.getClassLoader();
            Object logger = Class.forName("org.slf4j.LoggerFactory", true, loader)
                    .getMethod("getLogger", String.class)
                    .invoke(null, LOGGER);
            Class.forName("org.slf4j.Logger", true, loader)
                    .getMethod("error", String.class)
                    .invoke(logger, oneLine(message));
        } catch (ReflectiveOperationException | LinkageError noLogging) {
            // Standard error has it.
        }
    }

    private void print(String level, String message) {
        out.println("[waybill-agent] " + level + " " + oneLine(message));
    }

    private static String oneLine(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }
}
