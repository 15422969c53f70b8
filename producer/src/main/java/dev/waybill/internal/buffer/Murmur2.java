package dev.waybill.internal.buffer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The 32-bit MurmurHash2 with Kafka's seed, which places every key where KafkaProducer does. */
public final class Murmur2 {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int SEED = 0x9747b28c;
    private static final int MIX = 0x5bd1e995;

    private Murmur2() {}

    /** The partition of a key. Offline partitions count, and the sign is masked off, not negated. */
    public static int partition(byte[] key, int offset, int length, int partitions) {
        return (hash(key, offset, length) & Integer.MAX_VALUE) % partitions;
    }

    public static int hash(byte[] bytes, int offset, int length) {
        int hash = SEED ^ length;
        int wordsEnd = offset + (length & ~3);
        for (int at = offset; at < wordsEnd; at += Integer.BYTES) {
            int word = (int) WORD.get(bytes, at) * MIX;
            hash = (hash * MIX) ^ ((word ^ (word >>> 24)) * MIX);
        }
        int tail = length & 3;
        if (tail > 0) {
            for (int i = 0; i < tail; i++) {
                hash ^= (bytes[wordsEnd + i] & 0xff) << (Byte.SIZE * i);
            }
            hash *= MIX;
        }
        hash = (hash ^ (hash >>> 13)) * MIX;
        return hash ^ (hash >>> 15);
    }
}
