package dev.waybill.cli.produce.format;

import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.tools.api.RecordReader;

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

    @Override
    public Reader open(InputStream in, Intake intake) {
        try {
            RecordReader plugin = type.getConstructor().newInstance();
            plugin.configure(properties);
            return new Adapter(plugin, plugin.readRecords(in));
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw new UsageException("cannot start " + type.getName(), e);
        }
    }

    private static final class Adapter implements Reader {
        private final RecordReader plugin;
        private final Iterator<ProducerRecord<byte[], byte[]>> records;
        private long taken;

        Adapter(RecordReader plugin, Iterator<ProducerRecord<byte[], byte[]>> records) {
            this.plugin = plugin;
            this.records = records;
        }

        @Override
        public boolean next(Entry entry) throws IOException {
            try {
                if (!records.hasNext()) {
                    return false;
                }
                entry.clear();
                entry.fillFrom(records.next());
            } catch (RuntimeException e) {
                throw new IOException(plugin.getClass().getName() + " failed", e);
            }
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
