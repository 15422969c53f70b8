package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Framing;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;

/** {@code --format lines}: each line is a record, and stays bytes. */
public final class LinesFormat implements Format {
    private final Framing framing;
    private final Function<ReadContext, LineReader.Parser> parser;

    private LinesFormat(Framing framing, Function<ReadContext, LineReader.Parser> parser) {
        this.framing = framing;
        this.parser = parser;
    }

    /** Lines laid out as the console producer's reader properties say; without any, a line is the value. */
    public static LinesFormat likeConsoleProducer(Framing framing, ConsoleSyntax syntax) {
        return new LinesFormat(framing, context -> syntax);
    }

    /** Lines split as by kcat's {@code -K}. With {@code hasFallbackKey}, a line without a key is nothing to remark. */
    public static LinesFormat likeKcat(Framing framing, byte[] keySeparator, boolean hasFallbackKey) {
        return new LinesFormat(
                framing, context -> new KcatSyntax(keySeparator, hasFallbackKey ? notice -> {} : context.notices()));
    }

    /** Lines of JSON, sent whole and keyed by one member. */
    public static LinesFormat keyedByMember(Framing framing, String member) {
        return new LinesFormat(framing, context -> new KeyMember(member, new TextCodec(context.encoding())));
    }

    @Override
    public Reader open(InputStream in, ReadContext context) throws IOException {
        return new LineReader(context.encoding().decode(in), framing, 1, context, parser.apply(context));
    }
}
