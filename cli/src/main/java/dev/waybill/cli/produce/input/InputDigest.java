package dev.waybill.cli.produce.input;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The length and SHA-256 of the input so far, by which a later run knows that it has been given the same input. */
public final class InputDigest {
    private final MessageDigest digest;
    private long length;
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
