package dev.waybill.cli.produce.format.csv;

import dev.waybill.cli.produce.format.BadLine;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.Format;
import dev.waybill.cli.produce.format.LineReader;
import dev.waybill.cli.produce.format.ReadContext;
import dev.waybill.cli.produce.format.TextCodec;
import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.Slice;
import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code --format csv}: each row becomes a JSON object of strings, named by the header row. */
public final class CsvFormat implements Format {
    private static final int LONGEST_TITLE_SHOWN = 60;

    private final String separators;
    private final long headerLine;
    private final @Nullable String keyField;

    /** Without a separator, or with 0 as the header's line, each is told from the file. */
    public CsvFormat(@Nullable Character separator, long headerLine, @Nullable String keyField) {
        this.separators = separator == null ? Layout.USUAL_SEPARATORS : separator.toString();
        this.headerLine = headerLine;
        this.keyField = keyField;
    }

    @Override
    public Reader open(InputStream in, ReadContext context) throws IOException {
        Encoding.Decoded decoded = context.encoding().decode(in);
        Sample sample = new Sample(decoded.bytes(), separators, headerLine);
        Encoding.Decoded rewound = new Encoding.Decoded(sample.rewound(), decoded.converted());
        if (sample.rows().isEmpty()) {
            if (!sample.isWholeInput()) {
                throw new UsageException("no CSV header row in the first megabytes; is it another --format?");
            }
            return new LineReader(rewound, new RowFraming(separators), 1, context, (line, entry) -> false);
        }
        Layout layout = Layout.of(sample.rows(), sample.separators(), headerLine);
        announce(layout, sample, context);
        RowFraming framing = new RowFraming(String.valueOf(layout.separator()));
        return new LineReader(rewound, framing, 1, context, new Rows(layout, new TextCodec(context.encoding())));
    }

    private static void announce(Layout layout, Sample sample, ReadContext context) {
        for (SampleRow title : layout.titles()) {
            String shown = title.text.substring(0, Math.min(title.text.length(), LONGEST_TITLE_SHOWN));
            context.notices()
                    .accept("skipped line " + title.line + " as a title above the header on line "
                            + layout.header().line + " (--csv-header-line overrules this): " + shown);
        }
        if (layout.header().cells().stream().anyMatch(name -> !name.isBlank() && !name.equals(name.strip()))) {
            context.notices().accept("some column names have spaces around them; names and cells are sent unchanged");
        }
        if (layout.header().width() == 1 && sample.separators().length() > 1) {
            context.notices().accept("the header has one column; if it should have more, give --csv-separator");
        }
    }

    private final class Rows implements LineReader.Parser {
        private final long headerAt;
        private final Cells splitter;
        private final TextCodec codec;
        private @Nullable Columns columns;
        private int keyColumn = -1;

        Rows(Layout layout, TextCodec codec) {
            this.headerAt = layout.header().line;
            this.splitter = new Cells(layout.separator());
            this.codec = codec;
        }

        @Override
        public boolean parse(Slice row, Entry entry) throws BadLine {
            if (entry.id < headerAt || row.length() == 0) {
                return false;
            }
            if (entry.id == headerAt) {
                readHeader(row);
                return false;
            }
            if (columns == null) {
                throw new UsageException("cannot read the header on line " + headerAt + "; check --encoding");
            }
            List<String> cells = splitter.of(codec.decode(row));
            if (cells.stream().allMatch(String::isBlank)) {
                return false;
            }
            if (cells.size() != columns.count()) {
                throw new BadLine("too " + (cells.size() > columns.count() ? "many" : "few") + " cells: " + cells.size()
                        + ", and the header on line " + headerAt + " has " + columns.count());
            }
            entry.key.set(keyColumn < 0 ? null : codec.encode(cells.get(keyColumn)));
            entry.value.set(codec.encode(columns.toJson(cells)));
            return true;
        }

        private void readHeader(Slice row) {
            try {
                columns = new Columns(splitter.of(codec.decode(row)), headerAt);
            } catch (BadLine e) {
                throw new UsageException("cannot read the header on line " + headerAt, e);
            }
            keyColumn = keyField == null ? -1 : columns.indexOf(keyField);
        }
    }
}
