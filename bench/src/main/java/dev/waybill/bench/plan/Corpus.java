package dev.waybill.bench.plan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * The keys and values that every client cycles through. They reach each driver as a temporary file, so that Java and
 * C send the same bytes: for the keys and then the values, a big-endian count and size followed by the items.
 */
public final class Corpus {
    /** Enough that hashing leaves no partition without a key. */
    private static final int KEYS_PER_PARTITION = 16;

    private static final int FEWEST_KEYS = 4_096;

    private final byte[][] keys;
    private final byte[][] values;

    private Corpus(byte[][] keys, byte[][] values) {
        this.keys = keys;
        this.values = values;
    }

    /** Makes the records for a topic of this many partitions. */
    public static Corpus of(Payload payload, int partitions) {
        byte[][] keys = new byte[Math.max(FEWEST_KEYS, KEYS_PER_PARTITION * partitions)][];
        Arrays.setAll(keys, i -> Integer.toString(10_000_000 + i).getBytes(US_ASCII));
        return new Corpus(keys, payload.generate());
    }

    /** Reads what {@link #write} wrote. */
    public static Corpus read(Path file) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            return new Corpus(readItems(in), readItems(in));
        }
    }

    private static byte[][] readItems(DataInputStream in) throws IOException {
        byte[][] items = new byte[in.readInt()][in.readInt()];
        for (byte[] item : items) {
            in.readFully(item);
        }
        return items;
    }

    /** Saves the records for the drivers. */
    public void write(Path file) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            for (byte[][] items : List.of(keys, values)) {
                out.writeInt(items.length);
                out.writeInt(items[0].length);
                for (byte[] item : items) {
                    out.write(item);
                }
            }
        }
    }

    /** Gives one of several threads its own place in the cycle, so that they do not march in step. */
    public Cursor cursor(int thread, int threads) {
        return new Cursor(keys.length * thread / threads, values.length * thread / threads);
    }

    /** One thread's place. */
    public final class Cursor {
        private int key;
        private int value;

        private Cursor(int key, int value) {
            this.key = key;
            this.value = value;
        }

        public byte[] nextKey() {
            key = key + 1 == keys.length ? 0 : key + 1;
            return keys[key];
        }

        public byte[] nextValue() {
            value = value + 1 == values.length ? 0 : value + 1;
            return values[value];
        }
    }
}
