package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.Framing;
import dev.waybill.cli.produce.input.Lines;
import dev.waybill.cli.produce.input.Source;
import java.io.IOException;
import java.io.InputStream;

/** {@code --format file}: each source is one record, byte for byte, even if it is empty or compressed. */
public final class FileFormat implements Format {
    @Override
    public Source.Unpacking unpacking(Encoding encoding) {
        return Source.Unpacking.NONE;
    }

    @Override
    public Reader open(InputStream in, ReadContext context) {
        Lines whole = new Lines(in, Framing.none(), context.lineLimit(1), context.digest());
        return new Reader() {
            private boolean taken;

            @Override
            public boolean next(Entry entry) throws IOException {
                if (taken) {
                    return false;
                }
                entry.clear();
                entry.id = 1;
                if (!whole.next()) {
                    entry.value.set(new byte[0]);
                } else if (whole.line().isNull()) {
                    entry.unparseable(whole.line(), context.tooLarge(whole.length()));
                } else {
                    entry.value.set(
                            whole.line().array(),
                            whole.line().start(),
                            whole.line().end());
                }
                taken = true;
                return true;
            }

            @Override
            public long nextLine() {
                return taken ? 2 : 1;
            }
        };
    }
}
