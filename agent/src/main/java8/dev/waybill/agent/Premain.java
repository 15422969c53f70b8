package dev.waybill.agent;

import java.lang.instrument.Instrumentation;

/**
 * What {@code -javaagent} starts. It is compiled for Java 8, so that a flag which also reaches an older JVM, as
 * {@code JAVA_TOOL_OPTIONS} does, does not keep that JVM from starting.
 */
public final class Premain {
    private Premain() {}

    /** Starts the agent, or says on standard error why not. It never throws, since that would end the JVM. */
    public static void premain(String options, Instrumentation instrumentation) {
        try {
            Class.forName("dev.waybill.agent.Agent")
                    .getMethod("start", String.class, Instrumentation.class)
                    .invoke(null, options, instrumentation);
        } catch (UnsupportedClassVersionError tooOld) {
            refuse("it needs Java 17 or later, and this is " + System.getProperty("java.version"));
        } catch (ReflectiveOperationException | LinkageError failure) {
            refuse(String.valueOf(failure.getCause() == null ? failure : failure.getCause()));
        }
    }

    private static void refuse(String reason) {
        System.err.println("[waybill-agent] ERROR Not started: " + reason
                + ". Every producer stays on KafkaProducer, and none has a spool.");
    }
}
