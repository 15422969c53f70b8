package dev.waybill.simulation.spool;

import dev.waybill.simulation.world.SeededRandom;
import java.io.EOFException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.BooleanSupplier;

/** One file: what the page cache has, what the disk has, and the sectors in which they are known to differ. */
final class SimulatedFile {
    private final int sectorBytes;
    private final BitSet dirty = new BitSet();
    private byte[] cached = {};
    private int size;
    private byte[] stored = {};

    SimulatedFile(int sectorBytes) {
        this.sectorBytes = sectorBytes;
    }

    int size() {
        return size;
    }

    /** What a power cut cannot take. */
    byte[] stored() {
        return stored;
    }

    void read(long position, byte[] to, int offset, int length) throws EOFException {
        if (position + length > size) {
            throw new EOFException();
        }
        System.arraycopy(cached, (int) position, to, offset, length);
    }

    void write(int position, byte[] from, int offset, int length) {
        if (length > 0) {
            markDirty(Math.min(position, size), position + length);
            size = Math.max(size, position + length);
            cached = size <= cached.length ? cached : Arrays.copyOf(cached, 2 * size);
            System.arraycopy(from, offset, cached, position, length);
        }
    }

    void truncate(int newSize) {
        if (newSize < size) {
            Arrays.fill(cached, newSize, size, (byte) 0);
            size = newSize;
        }
    }

    void sync() {
        writeBack(size, () -> true);
    }

    /** As on Linux, the sectors that were not written count as clean all the same, and can still be read. */
    void failSync(SeededRandom random) {
        writeBackSome(random);
    }

    void losePower(SeededRandom random) {
        writeBackSome(random);
        cached = stored.clone();
        size = stored.length;
    }

    void flip(int position, int bit) {
        stored[position] ^= (byte) (1 << bit);
        if (position < size) {
            cached[position] ^= (byte) (1 << bit);
        }
    }

    private void writeBackSome(SeededRandom random) {
        int anySize = random.between(Math.min(size, stored.length), Math.max(size, stored.length));
        int lostOneIn = random.pick(1, 2, 8, Integer.MAX_VALUE);
        writeBack(random.pick(size, size, stored.length, anySize), () -> !random.oneIn(lostOneIn));
    }

    private void writeBack(int newSize, BooleanSupplier reachesDisk) {
        stored = newSize == stored.length ? stored : Arrays.copyOf(stored, newSize);
        dirty.stream().forEach(sector -> {
            int from = sector * sectorBytes;
            int length = Math.min(sectorBytes, Math.min(size, newSize) - from);
            if (length > 0 && reachesDisk.getAsBoolean()) {
                System.arraycopy(cached, from, stored, from, length);
            }
        });
        dirty.clear();
    }

    private void markDirty(int from, int to) {
        dirty.set(from / sectorBytes, (to - 1) / sectorBytes + 1);
    }
}
