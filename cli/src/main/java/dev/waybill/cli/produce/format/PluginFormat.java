package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.BulkInput;
import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.Source;
import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.tools.api.RecordReader;
import org.jspecify.annotations.Nullable;

/** {@code --line-reader}: a reader that was written for the console producer. Its records count as lines. */
public final class PluginFormat implements Format {
    private final Class<? extends RecordReader> type;
    private final Map<String, String> properties;

    /** Each source gets an instance of its own, configured with {@code properties}. */
    public PluginFormat(String className, Map<String, String> properties) {
        try {
            this.type = Class.forName(className).asSubclass(RecordReader.class);
        } catch (ClassNotFoundException e) {
            throw new UsageException("--line-reader " + className + " is not on the class path");
        } catch (ClassCastException e) {
            throw new UsageException("--line-reader " + className + " is not a " + RecordReader.class.getName());
        }
        this.properties = Map.copyOf(properties);
    }

    /** Only the reader knows what its input should look like. */
    @Override
    public Source.Unpacking unpacking(Encoding encoding) {
        return Source.Unpacking.BY_NAME;
    }

    @Override
    public Reader open(InputStream in, ReadContext context) {
        try {
            RecordReader plugin = type.getConstructor().newInstance();
            plugin.configure(properties);
            FailureTrackingInput tracked = new FailureTrackingInput(in);
            return new Adapter(plugin, plugin.readRecords(tracked), tracked);
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw new UsageException("cannot start " + type.getName(), e);
        }
    }

    /** A reader may take a failed read for the end of its input, as Scanner does, and make a record of half a line. */
    private static final class FailureTrackingInput extends BulkInput {
        private final InputStream in;
        private @Nullable IOException failure;

        FailureTrackingInput(InputStream in) {
            this.in = in;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                return in.read(into, offset, length);
            } catch (IOException e) {
                failure = e;
                throw e;
            }
        }

        void throwIfFailed() throws IOException {
            if (failure != null) {
                throw failure;
            }
        }
    }

    private static final class Adapter implements Reader {
        private final RecordReader plugin;
        private final Iterator<ProducerRecord<byte[], byte[]>> records;
        private final FailureTrackingInput stream;
        private long taken;

        Adapter(RecordReader plugin, Iterator<ProducerRecord<byte[], byte[]>> records, FailureTrackingInput stream) {
            this.plugin = plugin;
            this.stream = stream;
            this.records = records;
        }

        @Override
        public boolean next(Entry entry) throws IOException {
            ProducerRecord<byte[], byte[]> record;
            try {
                record = records.hasNext() ? Objects.requireNonNull(records.next()) : null;
            } catch (RuntimeException e) {
                stream.throwIfFailed();
                throw new IOException(plugin.getClass().getName() + " failed", e);
            }
            stream.throwIfFailed();
            if (record == null) {
                return false;
            }
            entry.clear();
            entry.fillFrom(record);
            entry.id = ++taken;
            return true;
        }

        @Override
        public long nextLine() {
            return taken + 1;
        }

        @Override
        public void close() {
            plugin.close();
        }
    }
}
