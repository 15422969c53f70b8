package dev.waybill.agent.linked;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.FormattingTuple;
import org.slf4j.helpers.MessageFormatter;

/**
 * Stands in for SLF4J's LoggerFactory inside the library, because the application's log may go to Kafka through the
 * very producer that is logging.
 *
 * <p>The loggers are named under {@code org.apache.kafka.clients.producer}. Kafka appenders refuse those names, and the
 * levels and routes that an application has set for its producer's messages apply to Waybill's. For an appender with
 * no such guard, {@link LogThread} does the writing.
 */
public final class Loggers {
    private static final String PREFIX = "org.apache.kafka.clients.producer.";

    /** By the name of the method that logs at that level. */
    private static final Map<String, Level> LEVELS = Map.of(
            "trace", new Level(Logger::isTraceEnabled, Logger::trace),
            "debug", new Level(Logger::isDebugEnabled, Logger::debug),
            "info", new Level(Logger::isInfoEnabled, Logger::info),
            "warn", new Level(Logger::isWarnEnabled, Logger::warn),
            "error", new Level(Logger::isErrorEnabled, Logger::error));

    private record Level(Predicate<Logger> enabled, Writer writer) {}

    private interface Writer {
        void write(Logger logger, String message, @Nullable Throwable thrown);
    }

    private Loggers() {}

    /** Returns the logger of one of the library's classes. */
    public static Logger getLogger(Class<?> owner) {
        return getLogger(owner.getName());
    }

    /** Returns the logger that the library knows by this name. */
    public static Logger getLogger(String name) {
        Logger target = LoggerFactory.getLogger(PREFIX + name.replaceFirst("^dev\\.", ""));
        return (Logger) Proxy.newProxyInstance(
                Loggers.class.getClassLoader(),
                new Class<?>[] {Logger.class},
                (proxy, method, arguments) -> call(target, method, arguments));
    }

    private static @Nullable Object call(Logger target, Method method, Object[] arguments) throws Throwable {
        Level level = LEVELS.get(method.getName());
        if (level != null && method.getParameterTypes()[0] == String.class) {
            if (level.enabled().test(target)) {
                // Formatted now: the arguments may be state that only the calling thread may read.
                FormattingTuple line = format(method, arguments);
                LogThread.write(() -> level.writer().write(target, line.getMessage(), line.getThrowable()));
            }
            return null;
        }
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getTargetException();
        }
    }

    private static FormattingTuple format(Method method, Object[] arguments) {
        Object[] values =
                method.isVarArgs() ? (Object[]) arguments[1] : Arrays.copyOfRange(arguments, 1, arguments.length);
        return MessageFormatter.arrayFormat((String) arguments[0], values);
    }
}
