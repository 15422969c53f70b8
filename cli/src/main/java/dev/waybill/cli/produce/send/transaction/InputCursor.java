package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.produce.input.InputDigest;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Brings the input to a saved {@link Position}, refuses input that differs from what was loaded, and tracks the next. */
final class InputCursor {
    private final String name;
    private final InputDigest digest;
    private final Output err;
    private boolean tracksFiles;
    private long earlierEntries;
    private Position.@Nullable CurrentFile file;
    private boolean skipping;

    /** The saved position, while the input has still to be read up to it. */
    private @Nullable Position ahead;

    InputCursor(String name, InputDigest digest, Output err) {
        this.name = name;
        this.digest = digest;
        this.err = err;
    }

    /** Reads past the entries that earlier runs have dealt with. */
    void moveTo(Position saved, Input input) throws IOException {
        tracksFiles = input.follows() || saved.file() != null;
        earlierEntries = saved.earlierEntries();
        if (saved.entries() == 0) {
            return;
        }
        if (input.follows() && !findFile(saved, input)) {
            earlierEntries = saved.entries();
            err.warning("the file that " + name + " was reading has been truncated or removed, so any lines added to it"
                    + " since the last run cannot be read; starting at the beginning of the present file");
            return;
        }
        skip(input, saved);
        err.println("Resuming " + name + " at " + input.place(input.nextId()) + ".");
    }

    /** Returns false if the file is gone. One that still starts as it did, but goes on differently, has been edited. */
    private boolean findFile(Position saved, Input input) throws IOException {
        Position.CurrentFile wanted = saved.file();
        if (input.startAt(text -> {
            InputDigest read = new InputDigest();
            return (wanted == null || read.reaches(text, wanted.startBytes(), wanted.startSha256()))
                    && read.reaches(text, saved.bytes(), saved.sha256());
        })) {
            return true;
        }
        if (wanted == null
                || input.liveFileMatches(
                        text -> new InputDigest().reaches(text, wanted.startBytes(), wanted.startSha256()))) {
            throw refusal("has changed in the part that was already loaded");
        }
        return false;
    }

    private void skip(Input input, Position saved) throws IOException {
        digest.markAt(saved.bytes());
        skipping = true;
        Entry skipped = new Entry();
        for (long left = saved.entries() - earlierEntries; left > 0; left -= skipped.rows) {
            if (!input.next(skipped)) {
                throw shorter();
            }
            noteStartOfFile();
        }
        skipping = false;
        if (digest.length() < saved.bytes()) {
            // The position lies after some empty lines, which are read along with the next entry.
            ahead = saved;
            return;
        }
        requireUnchanged(saved);
        // A last line that was loaded without a line end may since have got one, but nothing else.
        if (digest.length() > saved.bytes() && digest.lengthBeforeLineEnd() != saved.bytes()) {
            throw refusal("has grown after a last line that had no line end, and which was loaded as it stood,"
                    + " or is split into records by other flags than before");
        }
    }

    /** Whether the next entry is the first of a followed file, which no position names yet. */
    boolean isAtStartOfFile() {
        return tracksFiles && file == null;
    }

    /** Is told of each entry after the saved position, before it is sent. */
    void entryRead() {
        if (ahead != null) {
            // An entry that ends within the loaded part would be sent twice, however well the hash of that part
            // matches.
            if (digest.length() <= ahead.bytes()) {
                throw refusal("has more records than before in the part that was already loaded: it has changed, or"
                        + " is split by other flags");
            }
            inputEnded();
        }
        noteStartOfFile();
    }

    private void noteStartOfFile() {
        if (isAtStartOfFile()) {
            file = new Position.CurrentFile(earlierEntries, digest.length(), digest.hash());
        }
    }

    /** Checks what remains to be checked of the loaded part. */
    void inputEnded() {
        if (ahead != null) {
            requireUnchanged(ahead);
            ahead = null;
        }
    }

    /** Is told that one file of a followed log has ended, with this many entries in all files so far. */
    void fileEnded(long entries) {
        if (skipping) {
            throw shorter();
        }
        inputEnded();
        earlierEntries = entries;
        file = null;
    }

    /** Where the input is now, with these counts. */
    Position position(long written, long notWritten, long firstFailedId) {
        return new Position(digest.length(), digest.hash(), written, notWritten, firstFailedId, file);
    }

    private void requireUnchanged(Position saved) {
        if (!digest.hashAtMark().equals(Optional.of(saved.sha256()))) {
            throw refusal("has changed in the part that was already loaded");
        }
    }

    private UsageException shorter() {
        return refusal("is shorter than the part that was already loaded");
    }

    private UsageException refusal(String what) {
        return new UsageException("cannot resume " + name + ": the input " + what
                + ". Nothing was sent. Restore it, or load it from the start under another name");
    }
}
