package dev.waybill.acceptance.support;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import org.slf4j.impl.StaticLoggerBinder;

/**
 * What this JVM logs from now until {@link #close}: Waybill at every level, the rest from INFO up. A line is a message
 * with its stack trace. Other tests may be logging too, so look for your own topic or client id.
 */
public final class LogCapture implements AutoCloseable {
    private record Line(Level level, String logger, String text) {}

    /** From the binding itself, since LoggerFactory hands out stand-ins while another thread is starting it. */
    private static final Logger ROOT =
            (Logger) StaticLoggerBinder.getSingleton().getLoggerFactory().getLogger(Logger.ROOT_LOGGER_NAME);

    private final Queue<Line> lines = new ConcurrentLinkedQueue<>();
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            String trace = ThrowableProxyUtil.asString(event.getThrowableProxy());
            String text = event.getFormattedMessage() + (trace.isEmpty() ? "" : "\n" + trace);
            lines.add(new Line(event.getLevel(), event.getLoggerName(), text));
        }
    };

    private LogCapture() {}

    public static LogCapture start() {
        LogCapture capture = new LogCapture();
        capture.appender.start();
        ROOT.addAppender(capture.appender);
        return capture;
    }

    /** Every line, from any logger. */
    public List<String> all() {
        return select(line -> true);
    }

    /** Waybill's WARN lines that contain this text. */
    public List<String> warnings(String containing) {
        return fromWaybill(Level.WARN, containing);
    }

    /** Waybill's ERROR lines that contain this text. */
    public List<String> errors(String containing) {
        return fromWaybill(Level.ERROR, containing);
    }

    @Override
    public void close() {
        ROOT.detachAppender(appender);
    }

    private List<String> fromWaybill(Level level, String containing) {
        return select(line -> line.level().equals(level)
                && line.logger().startsWith("dev.waybill")
                && line.text().contains(containing));
    }

    private List<String> select(Predicate<Line> wanted) {
        return lines.stream().filter(wanted).map(Line::text).toList();
    }
}
