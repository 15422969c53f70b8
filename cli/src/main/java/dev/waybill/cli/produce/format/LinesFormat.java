package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.AnyLineEnd;
import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.Framing;
import dev.waybill.cli.produce.input.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code --format lines}: each line is a record, and stays bytes. */
public final class LinesFormat implements Format {
    private final byte @Nullable [] delimiter;
    private final boolean ofJson;
    private final Function<ReadContext, LineReader.Parser> parser;

    private LinesFormat(byte @Nullable [] delimiter, boolean ofJson, Function<ReadContext, LineReader.Parser> parser) {
        this.delimiter = delimiter;
        this.ofJson = ofJson;
        this.parser = parser;
    }

    /** Lines laid out as the console producer's reader properties say; without any, a line is the value. */
    public static LinesFormat likeConsoleProducer(byte @Nullable [] delimiter, ConsoleSyntax syntax) {
        return new LinesFormat(delimiter, false, context -> syntax);
    }

    /** Lines split as by kcat. With {@code hasFallbackKey}, a line without a key is nothing to remark. */
    public static LinesFormat likeKcat(
            byte @Nullable [] delimiter, byte @Nullable [] keySeparator, boolean hasFallbackKey) {
        return new LinesFormat(
                delimiter,
                false,
                context -> new KcatSyntax(keySeparator, hasFallbackKey ? notice -> {} : context.notices()));
    }

    /** Lines of JSON, sent whole, with some of their members as key, timestamp or headers. Blank lines are skipped. */
    public static LinesFormat ofJson(byte @Nullable [] delimiter, RecordFields fields) {
        return new LinesFormat(delimiter, true, context -> {
            TextCodec codec = new TextCodec(context.encoding());
            JsonFields members = new JsonFields(fields, codec);
            return (line, entry) -> {
                if (line.isBlank()) {
                    return false;
                }
                if (!members.isEmpty()) {
                    members.apply(codec.decode(line), "; or is it --format csv?", entry);
                }
                entry.value.set(line.array(), line.start(), line.end());
                return true;
            };
        });
    }

    @Override
    public String adviceOnMisfit(Slice line) {
        int first = ofJson && line.length() > 0 ? line.array()[line.start()] : '{';
        if (first == '[') {
            return "; --format json sends an array's elements";
        }
        return Character.isLetter(first) ? "; or is it --format csv?" : "";
    }

    @Override
    public Reader open(InputStream in, ReadContext context) throws IOException {
        Encoding.Decoded text = context.encoding().decode(in);
        if (delimiter != null) {
            return new LineReader(text, Framing.delimiter(delimiter), 1, context, parser.apply(context));
        }
        Framing framing = ofJson ? new AnyLineEnd() : Framing.newline();
        return new LineReader(
                FormatCheck.refuseUtf16AndIndentedJson(text, context), framing, 1, context, parser.apply(context));
    }
}
