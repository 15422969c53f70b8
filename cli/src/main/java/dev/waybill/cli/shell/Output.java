package dev.waybill.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Standard output or standard error. Text is escaped on its way out, so that nothing in a user's data or a broker's
 * reply can drive the terminal. On a terminal, a status line stays below what is printed. Safe for several threads.
 */
public final class Output {
    private static final String ERASE_LINE = "\r\033[K";
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final PrintStream stream;
    private final boolean terminal;
    private final boolean colour;
    private String status = "";

    /** Colour is used only if it is allowed and this is a terminal. */
    public Output(OutputStream stream, boolean terminal, boolean colourAllowed) {
        this.stream = new PrintStream(stream, false, UTF_8);
        this.terminal = terminal;
        this.colour = terminal && colourAllowed;
    }

    /** Whether a person is watching, on a terminal that can move its cursor. */
    public boolean isTerminal() {
        return terminal;
    }

    /** Whether {@link #paint} adds colour. */
    public boolean hasColour() {
        return colour;
    }

    /** Whether a write has failed, as it does once the reader of a pipe has gone. */
    public boolean isBroken() {
        return stream.checkError();
    }

    /** Prints one line, with its control characters escaped. */
    public void println(String line) {
        printTrusted(Text.printable(line) + "\n");
    }

    /** Prints one line in a style, with its control characters escaped. */
    public void println(Style style, String line) {
        printTrusted(paint(style, line) + "\n");
    }

    /** Prints {@code warning: message}. */
    public void warning(String message) {
        printTrusted(paint(Style.WARNING, "warning: ") + Text.printable(message) + "\n");
    }

    /** Prints {@code error: message}. */
    public void error(String message) {
        printTrusted(paint(Style.BAD, "error: ") + Text.printable(message) + "\n");
    }

    /** Escapes {@code text} and styles it, for {@link #printTrusted} and {@link #status}. */
    public String paint(Style style, String text) {
        String printable = Text.printable(text);
        return colour ? style.apply(printable) : printable;
    }

    /** Prints whole lines as they are. Whatever came from outside must have been through {@link #paint}. */
    public synchronized void printTrusted(String text) {
        write(status.isEmpty() ? text : ERASE_LINE + text + unwrapped(status));
    }

    /** Replaces the status line, which is trusted as in {@link #printTrusted}; "" removes it. Only on a terminal. */
    public synchronized void status(String line) {
        if (terminal && !line.equals(status)) {
            status = line;
            write(ERASE_LINE + (line.isEmpty() ? "" : unwrapped(line)));
        }
    }

    /** A status line that wrapped could not be erased. */
    private static String unwrapped(String line) {
        return WRAP_OFF + line + WRAP_ON;
    }

    private void write(String text) {
        stream.writeBytes(text.getBytes(UTF_8));
        stream.flush();
    }
}
