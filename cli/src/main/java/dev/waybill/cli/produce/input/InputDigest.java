package dev.waybill.cli.produce.input;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The length and SHA-256 of the input so far, by which a later run knows that it has been given the same input. */
public final class InputDigest {
    private final MessageDigest digest;
    private long length;
    private long lengthBeforeLineEnd;
    private long mark = -1;
    private @Nullable String hashAtMark;

    /** Starts with no bytes. */
    public InputDigest() {
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }

    void add(byte[] bytes, int offset, int count) {
        int beforeMark = 0;
        if (length < mark && mark <= length + count) {
            beforeMark = (int) (mark - length);
            digest.update(bytes, offset, beforeMark);
            hashAtMark = hash();
        }
        digest.update(bytes, offset + beforeMark, count - beforeMark);
        length += count;
    }

    void endLine(int terminatorLength) {
        lengthBeforeLineEnd = length - terminatorLength;
    }

    /** Starts again with no bytes. */
    public void reset() {
        digest.reset();
        length = 0;
        lengthBeforeLineEnd = 0;
        mark = -1;
        hashAtMark = null;
    }

    /** Reads on until the length is {@code wanted}, and says whether the hash is then {@code hash}. */
    public boolean reaches(InputStream in, long wanted, String hash) throws IOException {
        byte[] chunk = new byte[64 * 1024];
        while (length < wanted) {
            int count = in.read(chunk, 0, (int) Math.min(chunk.length, wanted - length));
            if (count < 0) {
                return false;
            }
            add(chunk, 0, count);
        }
        return hash().equals(hash);
    }

    /** The number of bytes before the terminator of the latest line. */
    public long lengthBeforeLineEnd() {
        return lengthBeforeLineEnd;
    }

    /** The number of bytes so far. */
    public long length() {
        return length;
    }

    /** The hash of the bytes so far, in hexadecimal. */
    public String hash() {
        try {
            return HexFormat.of().formatHex(((MessageDigest) digest.clone()).digest());
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException("the SHA-256 provider cannot copy its state", e);
        }
    }

    /** Asks for the hash to be kept as it stands when the input reaches this length. */
    public void markAt(long lengthToMark) {
        mark = lengthToMark;
        hashAtMark = mark == length ? hash() : null;
    }

    /** The hash that {@link #markAt} asked for, once the input has come that far. */
    public Optional<String> hashAtMark() {
        return Optional.ofNullable(hashAtMark);
    }
}
