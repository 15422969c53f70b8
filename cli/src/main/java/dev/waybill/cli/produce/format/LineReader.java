package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.Framing;
import dev.waybill.cli.produce.input.LastLine;
import dev.waybill.cli.produce.input.Lines;
import dev.waybill.cli.produce.input.Slice;
import java.io.IOException;

/** What the formats share: take a line, refuse it if it is too long or not text, and otherwise have it parsed. */
public final class LineReader implements Format.Reader {
    private static final byte[] UNDECODABLE = {Encoding.UNDECODABLE};
    private static final byte[] CR = {'\r'};

    private final Lines lines;
    private final Framing framing;
    private final boolean converted;
    private final ReadContext context;
    private final Parser parser;
    private boolean lookForCr;

    /** Makes a record of one line. */
    public interface Parser {
        /** Fills in {@code entry}, which is clear, or returns false for a line that is meant to be skipped. */
        boolean parse(Slice line, Entry entry) throws BadLine;

        /** May add to what is said of a bad line, which reaches as far as {@code lastLine}. */
        default void explain(Entry entry, long lastLine) {}

        /** Is told that the input has ended, and throws if it must not end here. */
        default void finish() throws IOException {}
    }

    /** For {@code expansion} see {@link ReadContext#lineLimit}. */
    public LineReader(Encoding.Decoded in, Framing framing, int expansion, ReadContext context, Parser parser) {
        this.lines = new Lines(in.bytes(), framing, context.lineLimit(expansion), context.digest(), context.lastLine());
        this.framing = framing;
        this.converted = in.converted();
        this.context = context;
        this.parser = parser;
        this.lookForCr = framing.keepsLoneCr() && !context.encoding().isBytes();
    }

    @Override
    public boolean next(Entry entry) throws IOException {
        while (lines.next()) {
            if (lookForCr) {
                noticeCr();
            }
            if (framing.foundRecord() && parse(entry)) {
                return true;
            }
        }
        if (lines.ending() == LastLine.COMPLETE) {
            parser.finish();
        }
        return false;
    }

    private boolean parse(Entry entry) {
        Slice line = lines.line();
        entry.clear();
        entry.id = lines.number();
        try {
            boolean isRecord = parser.parse(checkedLine(), entry);
            entry.raw.set(line.array(), line.start(), line.end());
            return isRecord;
        } catch (BadLine e) {
            entry.unparseable(line, e.problem());
        } catch (OutOfMemoryError e) {
            // Parsing takes several times a line's size. The line has been taken, so it must get a verdict.
            entry.unparseable(line, "too large to parse in this heap: " + lines.length() + " bytes");
        }
        parser.explain(entry, lines.nextNumber() - 1);
        return true;
    }

    private void noticeCr() {
        lookForCr = false;
        if (lines.line().find(CR, lines.line().start()) >= 0) {
            context.notices().accept("line 1 holds a CR, which is data; if CR ends the lines, give --delimiter '\\r'");
        }
    }

    private Slice checkedLine() throws BadLine {
        Slice line = lines.line();
        if (line.isNull()) {
            throw new BadLine(context.tooLarge(lines.length()));
        }
        if (lines.ending() == LastLine.CUT_OFF) {
            throw new BadLine("cut off without a line end when the file was rotated or truncated");
        }
        if (converted && line.find(UNDECODABLE, line.start()) >= 0) {
            throw TextCodec.undecodable();
        }
        return line;
    }

    @Override
    public long nextLine() {
        return lines.nextNumber();
    }
}
