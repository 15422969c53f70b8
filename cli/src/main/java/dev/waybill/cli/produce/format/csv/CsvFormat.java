package dev.waybill.cli.produce.format.csv;

import dev.waybill.cli.produce.format.Format;
import dev.waybill.cli.produce.format.FormatCheck;
import dev.waybill.cli.produce.format.LineReader;
import dev.waybill.cli.produce.format.ReadContext;
import dev.waybill.cli.produce.format.RecordFields;
import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** {@code --format csv} and {@code tsv}: each row becomes a JSON object, named by the header row. */
public final class CsvFormat implements Format {
    private final CsvSettings settings;
    private final RecordFields fields;

    /** The fields are columns. */
    public CsvFormat(CsvSettings settings, RecordFields fields) {
        this.settings = settings;
        this.fields = fields;
    }

    @Override
    public Reader open(InputStream in, ReadContext context) throws IOException {
        Encoding.Decoded text = FormatCheck.refuseUtf16(context.encoding().decode(in), context);
        if (!settings.columns().isEmpty() && settings.separator() != null) {
            return reader(text, settings.separator(), 0, context);
        }
        Sample sample = new Sample(text.bytes(), settings);
        Encoding.Decoded rewound = new Encoding.Decoded(sample.rewound(), text.converted());
        if (sample.rows().isEmpty()) {
            if (!sample.isWholeInput()) {
                throw new UsageException("the first row of a table must end within " + Sample.MOST_MIB
                        + " MiB of the start; is a quote left open, or is it another --format?");
            }
            return new LineReader(
                    rewound, new RowFraming(sample.separators(), settings), 1, context, (line, entry) -> false);
        }
        if (!settings.columns().isEmpty()) {
            return reader(rewound, Layout.separatorFor(settings.columns().size(), sample), 0, context);
        }
        Layout layout = Layout.of(sample, settings);
        announce(layout, sample, context.notices());
        return reader(rewound, layout.separator(), layout.header().line, context);
    }

    private Reader reader(Encoding.Decoded text, char separator, long headerLine, ReadContext context) {
        RowFraming framing = new RowFraming(String.valueOf(separator), settings);
        RowParser parser = new RowParser(settings, fields, separator, headerLine, framing, context);
        return new LineReader(text, framing, 1, context, parser);
    }

    private void announce(Layout layout, Sample sample, Consumer<String> notices) {
        SampleRow header = layout.header();
        for (SampleRow title : layout.titles()) {
            notices.accept("skipped line " + title.line + " as a title above the header on line " + header.line
                    + " (--csv-header-line overrules this): " + Columns.shortened(title.text));
        }
        if (header.cells(layout.separator()).stream().anyMatch(name -> !name.isBlank() && !name.equals(name.strip()))) {
            notices.accept("some column names have spaces around them; names and cells are sent unchanged");
        }
        if (header.width() == 1 && sample.separators().length() > 1) {
            notices.accept("the header has one column; if it should have more, give --csv-separator");
        }
        if (settings.isPlainTsv()) {
            announceIfNotTsv(header, notices);
        }
        if (settings.guessesHeader() && layout.headerLooksLikeData()) {
            notices.accept("line " + header.line + " is taken as the header and is not sent, but it looks like data."
                    + " If there is no header, name the columns with --csv-columns; --csv-skip " + (header.line - 1)
                    + " says that it is one");
        } else if (settings.guessesHeader() && layout.leavesLastColumnUnnamed()) {
            notices.accept("the header on line " + header.line + " leaves filled columns without a name;"
                    + " if it is a title, give --csv-skip " + header.line);
        }
    }

    private static void announceIfNotTsv(SampleRow header, Consumer<String> notices) {
        if (header.width() == 1 && header.text.chars().anyMatch(c -> ",;|".indexOf(c) >= 0)) {
            notices.accept("the header has no tab, so it is one column; if it should have more, give --format csv");
        } else if (header.cells().stream().anyMatch(name -> name.startsWith("\"") && name.endsWith("\""))) {
            notices.accept(
                    "the header has quotes, which in tsv are data; if they enclose cells, give --csv-quote '\"'");
        }
    }
}
