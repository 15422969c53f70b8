package dev.waybill.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** Sends the libraries' logs through an {@link Output}, where they are escaped and keep clear of the status line. */
public final class Logging {
    private static final String SETTING = "org.slf4j.simpleLogger.";
    private static final String WARNING = "WARN ";
    private static final String ERROR = "ERROR ";

    private Logging() {}

    /** Call before the first logger is made. Without {@code verbose}, at most Waybill's warnings and errors show. */
    public static void sendTo(Output err, boolean verbose, boolean warnings) {
        setUnlessGiven("defaultLogLevel", verbose ? "info" : "off");
        setUnlessGiven("log.dev.waybill", verbose ? "debug" : warnings ? "warn" : "off");
        // The commands name each stall themselves.
        setUnlessGiven("log.dev.waybill.internal.engine.TroubleLog", verbose ? "debug" : "off");
        setUnlessGiven("showThreadName", String.valueOf(verbose));
        setUnlessGiven("showLogName", String.valueOf(verbose));
        System.setErr(new PrintStream(new Lines(err, verbose), false, UTF_8));
    }

    private static void setUnlessGiven(String name, String value) {
        System.getProperties().putIfAbsent(SETTING + name, value);
    }

    private static final class Lines extends OutputStream {
        private final ByteArrayOutputStream line = new ByteArrayOutputStream();
        private final Output err;
        private final boolean withStackFrames;

        Lines(Output err, boolean withStackFrames) {
            this.err = err;
            this.withStackFrames = withStackFrames;
        }

        @Override
        public void write(int b) {
            if (b != '\n') {
                line.write(b);
                return;
            }
            String text = line.toString(UTF_8).stripTrailing();
            line.reset();
            if (text.startsWith(WARNING)) {
                err.warning(text.substring(WARNING.length()));
            } else if (text.startsWith(ERROR)) {
                err.error(text.substring(ERROR.length()));
            } else if (withStackFrames || !text.startsWith("\t")) {
                err.println(text.replace("\t", "    "));
            }
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            for (int i = 0; i < length; i++) {
                write(bytes[offset + i]);
            }
        }
    }
}
