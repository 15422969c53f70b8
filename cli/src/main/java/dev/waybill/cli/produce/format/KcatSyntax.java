package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Slice;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lines as kcat reads them: a line without the separator is all value, and an empty line is skipped. */
final class KcatSyntax implements LineReader.Parser {
    private final byte @Nullable [] separator;
    private final Consumer<String> notices;
    private boolean noticed;

    KcatSyntax(byte @Nullable [] separator, Consumer<String> notices) {
        this.separator = separator;
        this.notices = notices;
    }

    @Override
    public boolean parse(Slice line, Entry entry) {
        if (line.length() == 0) {
            return false;
        }
        if (separator == null) {
            entry.value.set(line.array(), line.start(), line.end());
            return true;
        }
        int at = line.find(separator, line.start());
        if (at >= 0) {
            entry.key.set(line.array(), line.start(), at);
        } else if (!noticed) {
            noticed = true;
            notices.accept("line " + entry.id + " has no " + ConsoleSyntax.describe(separator)
                    + "; it and any others like it are sent without a key");
        }
        entry.value.set(line.array(), at < 0 ? line.start() : at + separator.length, line.end());
        return true;
    }
}
