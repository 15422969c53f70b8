package dev.waybill.agent.linked;

import java.io.IOException;
import org.apache.kafka.common.KafkaException;

/**
 * What Java serialization writes in the place of the library's own exceptions. Spark and Flink send a task's failure to
 * another JVM, and no loader of the application, there or here, can find the library's classes to read it back.
 */
public final class PortableExceptions {
    private PortableExceptions() {}

    /** Returns a copy whose class is the nearest superclass that the application has. */
    public static Object replace(Throwable original) {
        String message = original.toString();
        Throwable cause = original.getCause();
        Throwable copy = original instanceof KafkaException
                ? new KafkaException(message, cause)
                : original instanceof IOException ? new IOException(message, cause) : new Exception(message, cause);
        copy.setStackTrace(original.getStackTrace());
        for (Throwable suppressed : original.getSuppressed()) {
            copy.addSuppressed(suppressed);
        }
        return copy;
    }
}
