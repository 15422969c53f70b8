package dev.waybill.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.produce.input.BulkInput;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Interrupts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.Reference;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.NonBlockingReader;

/** The lines that a person types, with editing and recall, as a stream. It prompts when a line is wanted. */
final class Prompt extends BulkInput {
    private final Interrupts interrupts;
    private final Terminal terminal;
    private final Attributes original;
    private final LineReader reader;
    private ByteBuffer typed = ByteBuffer.allocate(0);
    private boolean ended;

    /** Takes over the terminal, until the stream is closed. */
    static InputStream open(Interrupts interrupts) throws IOException {
        return new Prompt(interrupts);
    }

    private Prompt(Interrupts interrupts) throws IOException {
        this.interrupts = interrupts;
        terminal = TerminalBuilder.builder()
                .system(true)
                .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
                .nativeSignals(false)
                .encoding(UTF_8)
                .dumb(true)
                .build();
        // Also between lines: the kernel's own line editing would cut a pasted line at 4,095 characters.
        original = terminal.enterRawMode();
        Attributes raw = terminal.getAttributes();
        raw.setLocalFlag(Attributes.LocalFlag.ISIG, true);
        terminal.setAttributes(raw);
        reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(new DefaultParser().escapeChars(null).quoteChars(new char[0]))
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .variable(LineReader.BLINK_MATCHING_PAREN, 0)
                .build();
        Objects.requireNonNull(reader.getKeyMaps().get(LineReader.MAIN))
                .bind(new Reference(LineReader.SELF_INSERT), "\t");
        reader.getWidgets().put(LineReader.SELF_INSERT, this::insertAllThatHasArrived);
    }

    /** A paste can arrive as plain keys, and redrawing a long line after each of them would take minutes. */
    private boolean insertAllThatHasArrived() {
        StringBuilder text = new StringBuilder(reader.getLastBinding());
        try {
            NonBlockingReader keys = terminal.reader();
            for (int next = keys.peek(1);
                    next == '\t' || (next > 0 && !Character.isISOControl(next));
                    next = keys.peek(1)) {
                text.append((char) keys.read());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        reader.getBuffer().write(text);
        return true;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!typed.hasRemaining() && (ended || !ask())) {
            return -1;
        }
        int count = Math.min(length, typed.remaining());
        typed.get(into, offset, count);
        return count;
    }

    private boolean ask() throws Stop.Reached {
        if (interrupts.raised()) {
            throw new Stop.Reached();
        }
        try {
            String line = reader.readLine("> ");
            // A pasted block brings its own last line end.
            typed = UTF_8.encode(line.endsWith("\n") ? line : line + "\n");
            return true;
        } catch (EndOfFileException e) {
            ended = true;
            return false;
        } catch (UserInterruptException e) {
            if (!interrupts.raised()) {
                interrupts.raise(ExitStatus.INTERRUPTED);
            }
            throw new Stop.Reached();
        }
    }

    @Override
    public int available() {
        return typed.remaining();
    }

    @Override
    public void close() throws IOException {
        terminal.setAttributes(original);
        terminal.close();
    }
}
