package dev.waybill.cli.produce.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.produce.input.BulkInput;
import dev.waybill.cli.produce.input.Lines;
import dev.waybill.cli.produce.input.Slice;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The start of a stream, read ahead to find the layout and then put back. */
final class Sample {
    static final int MOST_MIB = 4;
    static final Pattern SEPARATOR_LINE = Pattern.compile("\"?sep=([^\"])\"?[,;\t]*", Pattern.CASE_INSENSITIVE);

    private static final int ROWS = 30;
    private static final int CHUNK = 16 * 1024;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final List<SampleRow> rows = new ArrayList<>();
    private final InputStream in;
    private final CsvSettings settings;
    private final RowFraming framing;
    private String separators;
    private boolean ended;
    private boolean cutShort;

    /** Reads enough rows to judge by. A silent pipe is judged by what has come. */
    Sample(InputStream in, CsvSettings settings) throws IOException {
        this.in = in;
        this.settings = settings;
        this.separators = settings.separators();
        this.framing = new RowFraming(separators, settings);
        Lines lines = new Lines(new Recorder(), framing, (2 * MOST_MIB) << 20, null);
        while (rows.size() < ROWS && lines.next() && !cutShort) {
            if (lines.nextNumber() > lines.number()) {
                add(lines.number(), lines.line());
            }
        }
    }

    private boolean willDo() {
        int count = rows.size();
        if (count < 2 || !settings.guessesHeader()) {
            return count >= (settings.columns().isEmpty() ? 2 : 1);
        }
        SampleRow last = rows.get(count - 1);
        return last.filled() > 1 && last.hasShapeOf(rows.get(count - 2));
    }

    private void add(long line, Slice row) {
        String text = new String(row.array(), row.start(), row.length(), UTF_8);
        Matcher declared = SEPARATOR_LINE.matcher(text);
        if (rows.isEmpty() && declared.matches()) {
            separators = separators.length() == 1 ? separators : declared.group(1);
            framing.useSeparators(separators);
        } else if (line >= settings.firstLine()) {
            SampleRow sampled = text.isBlank() ? null : new SampleRow(line, text, separators, settings.quote());
            if (sampled != null && sampled.filled() > 0) {
                rows.add(sampled);
            } else if (!rows.isEmpty()) {
                rows.get(rows.size() - 1).followedByEmptyRow = true;
            }
        }
    }

    /** The rows that hold something, less any {@code sep=} line and those that the flags pass over. */
    List<SampleRow> rows() {
        return rows;
    }

    /** The separators that are possible: the ones given, or the one that a {@code sep=} line declares. */
    String separators() {
        return separators;
    }

    /** Whether the sample is all there is. */
    boolean isWholeInput() {
        return ended;
    }

    /** The stream from its start again. */
    InputStream rewound() {
        InputStream start = new ByteArrayInputStream(bytes.toByteArray());
        return ended ? start : new SequenceInputStream(start, in);
    }

    /** Keeps what is read, and reports an end where the sample should stop. */
    private final class Recorder extends BulkInput {
        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            cutShort = bytes.size() >= MOST_MIB << 20 || (willDo() && in.available() == 0);
            if (cutShort) {
                return -1;
            }
            int count = in.read(into, offset, Math.min(length, CHUNK));
            ended = count < 0;
            bytes.write(into, offset, Math.max(0, count));
            return count;
        }
    }
}
