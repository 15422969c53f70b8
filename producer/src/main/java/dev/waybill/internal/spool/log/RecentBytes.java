package dev.waybill.internal.spool.log;

/** The last bytes that were written to the log, so that nothing is read back from disk while Kafka keeps up. */
final class RecentBytes {
    private final byte[] ring;
    private long start;
    private long end;

    RecentBytes(int capacity) {
        ring = new byte[capacity];
    }

    /** The position at which the next file starts. */
    long end() {
        return end;
    }

    /** Takes bytes at the end, or before it if what followed was cut off. */
    void put(long position, byte[] bytes, int length) {
        start = Math.max(Math.min(start, position), position + length - ring.length);
        end = position + length;
        for (long at = Math.max(start, position); at < end; ) {
            int slot = (int) (at % ring.length);
            int piece = (int) Math.min(end - at, ring.length - slot);
            System.arraycopy(bytes, (int) (at - position), ring, slot, piece);
            at += piece;
        }
    }

    /** Copies bytes out, and says whether they were all here. */
    boolean get(long position, byte[] to, int length) {
        if (position < start || position + length > end) {
            return false;
        }
        for (int done = 0; done < length; ) {
            int slot = (int) ((position + done) % ring.length);
            int piece = Math.min(length - done, ring.length - slot);
            System.arraycopy(ring, slot, to, done, piece);
            done += piece;
        }
        return true;
    }
}
