package dev.waybill.internal.spool.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.model.TopicNames;
import dev.waybill.internal.wire.batch.EncodedRecords;
import dev.waybill.internal.wire.batch.ProducerId;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** The layout of each kind of {@link Frame}, after its header. */
public final class FrameBodies {
    static final byte START = 1;
    static final byte RECORDS = 2;
    static final byte PROGRESS = 3;
    static final byte COMMIT = 4;
    static final byte INDEX = 5;
    static final byte EXTENT = 6;
    static final byte SEAL = 7;

    /** Leaves room to add to any index without overflow. */
    private static final long INDEX_LIMIT = 1L << 62;

    private static final int NUMBERED_BYTES = 8 + 4 + 8 + 2 + 4 + 8;

    private FrameBodies() {}

    /** The bytes that a frame takes in a file, with its header. */
    public static int sizeOf(Frame frame) {
        int body = Integer.BYTES;
        if (frame instanceof Frame.Records records) {
            return sizeOfRecords(records.queue(), records.error(), records.records());
        } else if (frame instanceof Frame.Progress progress) {
            body = sizeOf(progress.queue()) + 44 + progress.numbered().size() * NUMBERED_BYTES;
        } else if (frame instanceof Frame.Start start) {
            body = 20 + sizeOf(start.clusterId());
        } else if (frame instanceof Frame.Index index) {
            body = index.frames().size() * FrameIndex.ENTRY_BYTES;
        } else if (frame instanceof Frame.Extent extent) {
            body = sizeOf(extent.queue()) + 28;
        }
        return FrameHeader.BYTES + body;
    }

    public static int sizeOfRecords(QueueId queue, String error, EncodedRecords records) {
        return FrameHeader.BYTES
                + sizeOf(queue)
                + 28
                + sizeOf(error)
                + records.bytes().remaining();
    }

    private static int sizeOf(QueueId queue) {
        return Short.BYTES + queue.topic().length() + Integer.BYTES;
    }

    private static int sizeOf(String text) {
        return Short.BYTES + text.getBytes(UTF_8).length;
    }

    /** Writes the body, and returns the frame's type. */
    static byte write(Frame frame, ByteBuffer out) {
        if (frame instanceof Frame.Records records) {
            write(records.queue(), out).putLong(records.first()).putLong(records.acceptedMs());
            EncodedRecords content = records.records();
            write(records.error(), out).putInt(content.count()).putLong(content.baseTimestampMs());
            out.put(content.bytes().duplicate());
            return RECORDS;
        } else if (frame instanceof Frame.Commit commit) {
            out.putInt(commit.groupStart());
            return COMMIT;
        } else if (frame instanceof Frame.Progress progress) {
            write(progress, out);
            return PROGRESS;
        } else if (frame instanceof Frame.Start start) {
            write(
                    start.clusterId(),
                    out.putLong(start.previous()).putInt(start.previousLength()).putLong(start.maxBytes()));
            return START;
        } else if (frame instanceof Frame.Index index) {
            index.frames().writeTo(out);
            return INDEX;
        } else if (frame instanceof Frame.Extent extent) {
            write(extent.queue(), out).putLong(extent.first()).putInt(extent.count());
            out.putInt(extent.bytes()).putLong(extent.acceptedMs()).putInt(extent.indexPosition());
            return EXTENT;
        }
        out.putInt(((Frame.Seal) frame).summaryStart());
        return SEAL;
    }

    private static void write(Frame.Progress progress, ByteBuffer out) {
        Uuid topicId = progress.searchFrom().topicId();
        write(progress.queue(), out).putLong(progress.done()).putLong(progress.doubtfulBefore());
        out.putLong(topicId.getMostSignificantBits()).putLong(topicId.getLeastSignificantBits());
        out.putLong(progress.searchFrom().offset()).putInt(progress.numbered().size());
        for (NumberedBatch batch : progress.numbered()) {
            out.putLong(batch.first()).putInt(batch.count());
            out.putLong(batch.producer().id()).putShort(batch.producer().epoch());
            out.putInt(batch.sequence()).putLong(batch.expiryFromMs());
        }
    }

    private static ByteBuffer write(QueueId queue, ByteBuffer out) {
        return write(queue.topic(), out).putInt(queue.partition());
    }

    private static ByteBuffer write(String text, ByteBuffer out) {
        byte[] bytes = text.getBytes(UTF_8);
        return out.putShort((short) bytes.length).put(bytes);
    }

    /** Reads a body that may be anything. Returns null unless it is a well-formed one, which records stay a view of. */
    static @Nullable Frame read(byte type, ByteBuffer in) {
        try {
            Frame frame = switch (type) {
                case START -> new Frame.Start(in.getLong(), in.getInt(), recordIndex(in), text(in));
                case RECORDS -> records(in);
                case PROGRESS -> progress(in);
                case COMMIT -> new Frame.Commit(natural(in));
                case INDEX -> index(in);
                case EXTENT ->
                    new Frame.Extent(queue(in), recordIndex(in), count(in), natural(in), time(in), natural(in));
                default -> new Frame.Seal(natural(in));
            };
            return in.hasRemaining() ? null : frame;
        } catch (BufferUnderflowException | IllegalArgumentException malformed) {
            return null;
        }
    }

    private static Frame records(ByteBuffer in) {
        QueueId queue = queue(in);
        long first = recordIndex(in);
        long acceptedMs = time(in);
        String error = text(in);
        int count = count(in);
        long baseTimestampMs = in.getLong();
        EncodedRecords records = new EncodedRecords(in.slice(), count, baseTimestampMs);
        require(records.isWellFormed());
        in.position(in.limit());
        return new Frame.Records(queue, first, acceptedMs, error, records);
    }

    private static Frame progress(ByteBuffer in) {
        QueueId queue = queue(in);
        long done = recordIndex(in);
        long doubtfulBefore = recordIndex(in);
        LogPosition searchFrom = new LogPosition(new Uuid(in.getLong(), in.getLong()), recordIndex(in));
        List<NumberedBatch> numbered = new ArrayList<>();
        long end = done;
        for (int left = natural(in); left > 0; left--) {
            NumberedBatch batch = new NumberedBatch(
                    recordIndex(in), count(in), new ProducerId(in.getLong(), in.getShort()), natural(in), time(in));
            require(batch.first() >= end && queue.partition() >= 0);
            end = batch.end();
            numbered.add(batch);
        }
        return new Frame.Progress(queue, done, doubtfulBefore, searchFrom, List.copyOf(numbered));
    }

    private static Frame index(ByteBuffer in) {
        FrameIndex frames = new FrameIndex();
        for (long previous = -1; in.hasRemaining(); previous = frames.first(frames.size() - 1)) {
            long first = recordIndex(in);
            require(first > previous);
            frames.add(first, natural(in), time(in));
        }
        return new Frame.Index(frames);
    }

    private static QueueId queue(ByteBuffer in) {
        QueueId queue = new QueueId(text(in), in.getInt());
        require(TopicNames.isLegal(queue.topic()) && queue.partition() >= QueueId.SET_ASIDE);
        return queue;
    }

    private static String text(ByteBuffer in) {
        int length = Short.toUnsignedInt(in.getShort());
        int start = in.position();
        in.position(start + length);
        return new String(in.array(), in.arrayOffset() + start, length, UTF_8);
    }

    private static long recordIndex(ByteBuffer in) {
        long index = in.getLong();
        require(index >= 0 && index < INDEX_LIMIT);
        return index;
    }

    private static long time(ByteBuffer in) {
        return Math.max(0, in.getLong());
    }

    private static int count(ByteBuffer in) {
        int count = in.getInt();
        require(count > 0);
        return count;
    }

    private static int natural(ByteBuffer in) {
        int number = in.getInt();
        require(number >= 0);
        return number;
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException("Not a well-formed frame");
        }
    }
}
