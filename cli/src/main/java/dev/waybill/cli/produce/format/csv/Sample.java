package dev.waybill.cli.produce.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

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
    private static final int ROWS = 30;
    private static final int MOST_BYTES = 4 << 20;
    private static final Pattern SEPARATOR_LINE = Pattern.compile("\"?sep=(.)\"?[,;\t]*", Pattern.CASE_INSENSITIVE);

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final List<SampleRow> rows = new ArrayList<>();
    private final InputStream in;
    private String separators;
    private boolean ended;

    /** Reads enough rows to judge by, counted from {@code fromLine}. A silent pipe is judged by what has come. */
    Sample(InputStream in, String separators, long fromLine) throws IOException {
        this.in = in;
        this.separators = separators;
        byte[] chunk = new byte[16 * 1024];
        while (!ended && bytes.size() < MOST_BYTES && !isEnough(fromLine)) {
            int count = in.read(chunk);
            ended = count < 0;
            bytes.write(chunk, 0, Math.max(0, count));
            split(fromLine);
        }
    }

    private boolean isEnough(long fromLine) throws IOException {
        int count = rows.size();
        if (count < 2 || rows.get(count - 2).line < fromLine) {
            return false;
        }
        SampleRow last = rows.get(count - 1);
        return count >= ROWS || (last.filled() > 1 && last.hasShapeOf(rows.get(count - 2)) && in.available() == 0);
    }

    private void split(long fromLine) throws IOException {
        rows.clear();
        byte[] all = bytes.toByteArray();
        Lines lines = new Lines(new ByteArrayInputStream(all), new RowFraming(separators), all.length, null);
        long unsplit = all.length;
        while (lines.next() && (rows.size() < ROWS || rows.get(rows.size() - 2).line < fromLine)) {
            unsplit -= lines.length() + 1;
            boolean whole = ended || unsplit >= 0;
            if (whole && lines.nextNumber() > lines.number()) {
                add(lines.number(), lines.line());
            }
        }
    }

    private void add(long line, Slice row) {
        String text = new String(row.array(), row.start(), row.length(), UTF_8);
        Matcher declared = SEPARATOR_LINE.matcher(text);
        if (rows.isEmpty() && declared.matches()) {
            separators = separators.length() == 1 ? separators : declared.group(1);
            return;
        }
        SampleRow sampled = new SampleRow(line, text, separators);
        if (sampled.filled() > 0) {
            rows.add(sampled);
        } else if (!rows.isEmpty()) {
            rows.get(rows.size() - 1).followedByEmptyRow = true;
        }
    }

    /** The rows that hold something, less any {@code sep=} line. */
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
}
