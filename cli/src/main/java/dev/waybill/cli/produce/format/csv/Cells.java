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

/** Splits one row into its cells, unquoted and otherwise unchanged. */
final class Cells {
    private static final CsvFactory CSV = CsvFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final CsvSchema schema;

    Cells(char separator) {
        schema = CsvSchema.emptySchema().withColumnSeparator(separator);
    }

    List<String> of(String row) throws BadLine {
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
            throw new BadLine("a quote is not closed, or text follows it: write \"\" for a quote inside a quoted cell");
        } catch (IOException e) {
            throw new IllegalStateException("reading a string cannot fail", e);
        }
    }
}
