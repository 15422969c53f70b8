package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.Slice;
import java.io.IOException;
import java.io.InputStream;

/** {@code --format json}: each element of a top-level array, or each of several documents, without its indentation. */
public final class JsonFormat implements Format {
    /** Deep indentation can be most of a document. */
    private static final int EXPANSION = 8;

    private final RecordFields fields;

    /** The fields are taken from each record. */
    public JsonFormat(RecordFields fields) {
        this.fields = fields;
    }

    @Override
    public Reader open(InputStream in, ReadContext context) throws IOException {
        JsonFraming framing = new JsonFraming();
        Encoding.Decoded text = FormatCheck.refuseUtf16(context.encoding().decode(in), context);
        return new LineReader(
                text, framing, EXPANSION, context, new Parser(framing, new TextCodec(context.encoding())));
    }

    private final class Parser implements LineReader.Parser {
        private final JsonFraming framing;
        private final TextCodec codec;
        private final JsonFields jsonFields;
        private byte[] compact = new byte[1024];

        Parser(JsonFraming framing, TextCodec codec) {
            this.framing = framing;
            this.codec = codec;
            this.jsonFields = new JsonFields(fields, codec);
        }

        @Override
        public boolean parse(Slice value, Entry entry) throws BadLine {
            if (framing.isMisplaced()) {
                throw new BadLine("not valid JSON: a comma is missing or repeated before this value");
            }
            entry.element = framing.element();
            int length = compact(value);
            entry.value.set(compact, 0, length);
            String json = codec.decode(entry.value);
            if (jsonFields.isEmpty()) {
                JsonLine.validate(json);
            } else {
                jsonFields.apply(json, "", entry);
            }
            return true;
        }

        /** Drops white space outside strings, except where that would join two words and so hide a fault. */
        private int compact(Slice value) {
            if (compact.length < value.length()) {
                compact = new byte[value.length()];
            }
            int length = 0;
            boolean inString = false;
            boolean escaped = false;
            boolean spaced = false;
            for (int at = value.start(); at < value.end(); at++) {
                byte b = value.array()[at];
                if (inString) {
                    inString = escaped || b != '"';
                    escaped = !escaped && b == '\\';
                } else if (JsonFraming.isSpace(b)) {
                    spaced = length > 0 && isInWord(compact[length - 1]);
                    continue;
                } else {
                    inString = b == '"';
                    if (spaced && isInWord(b)) {
                        compact[length++] = ' ';
                    }
                    spaced = false;
                }
                compact[length++] = b;
            }
            return length;
        }

        private static boolean isInWord(byte b) {
            return "{}[],:\"".indexOf(b) < 0;
        }

        @Override
        public void explain(Entry entry, long lastLine) {
            if (JsonLine.UNFINISHED.equals(entry.problem)) {
                entry.problem = "not valid JSON: a bracket or quote is never closed";
            }
            // No terminator is counted here, so the value ends on the line after the last whole one.
            String extent = lastLine >= entry.id ? "lines " + entry.id + " to " + (lastLine + 1) : "";
            String element = framing.element() > 0 ? "element " + framing.element() : "";
            if (!element.isEmpty() || !extent.isEmpty()) {
                String comma = element.isEmpty() || extent.isEmpty() ? "" : ", ";
                entry.problem += " (" + element + comma + extent + ")";
            }
        }

        @Override
        public void finish() throws IOException {
            if (framing.isInArray()) {
                throw new IOException("it is truncated, since its JSON array has no closing bracket");
            }
        }
    }
}
