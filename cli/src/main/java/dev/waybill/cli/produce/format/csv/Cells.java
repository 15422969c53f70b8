package dev.waybill.cli.produce.format.csv;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.waybill.cli.produce.format.BadLine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits one row into its cells, unquoted and otherwise unchanged. */
final class Cells {
    private static final CsvFactory CSV = CsvFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final char separator;
    private final @Nullable Character quote;
    private final CsvSchema schema;

    /** Without a {@code quote}, every separator ends a cell. */
    Cells(char separator, @Nullable Character quote) {
        this.separator = separator;
        this.quote = quote;
        this.schema = CsvSchema.emptySchema().withColumnSeparator(separator).withQuoteChar(quote == null ? '"' : quote);
    }

    /** The cells of a line in which quotes mean nothing. */
    List<String> unquoted(String line) {
        List<String> cells = new ArrayList<>();
        int start = 0;
        for (int end = line.indexOf(separator); end >= 0; end = line.indexOf(separator, start)) {
            cells.add(line.substring(start, end));
            start = end + 1;
        }
        cells.add(line.substring(start));
        return cells;
    }

    List<String> of(String row) throws BadLine {
        if (quote == null || row.indexOf(quote) < 0) {
            return unquoted(row);
        }
        try (CsvParser parser = CSV.createParser(row)) {
            parser.setSchema(schema);
            List<String> cells = new ArrayList<>();
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    cells.add(parser.getText());
                }
            }
            return cells;
        } catch (JsonProcessingException e) {
            throw new BadLine("a quote is not closed, or text follows it: write \"\" for a quote inside a quoted cell,"
                    + " or give --csv-quote none if quotes are data");
        } catch (IOException e) {
            throw new IllegalStateException("reading a string cannot fail", e);
        }
    }
}
