package dev.waybill.schema.internal.protobuf;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.waybill.schema.SchemaException;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.json.ValueWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the indexes that say which message of the file a record is, and then the message. */
public final class ProtobufWriter implements ValueWriter {
    private final Descriptor message;
    private final MessageReader reader;
    private final byte[] indexes;

    private ProtobufWriter(Descriptor message, MessageReader reader) {
        this.message = message;
        this.reader = reader;
        this.indexes = indexes(message);
    }

    /** The references are the texts of imported files, by the names that import them. */
    public static ValueWriter compile(
            String name, String text, Map<String, String> references, @Nullable String message) throws SchemaException {
        ProtoFiles files = new ProtoFiles(references);
        FileDescriptor file = files.link(name, text);
        return new ProtobufWriter(choose(file, message), new MessageReader(files.messages()));
    }

    @Override
    public void write(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        out.append(indexes);
        out.append(reader.read(message, in, 0).toByteArray());
    }

    private static Descriptor choose(FileDescriptor file, @Nullable String name) throws SchemaException {
        List<Descriptor> all = ProtoFiles.withNested(file.getMessageTypes()).toList();
        if (all.isEmpty()) {
            throw new SchemaException(file.getName() + " declares no message");
        }
        if (name == null) {
            return all.get(0);
        }
        String ending = name.startsWith(".") ? name : "." + name;
        List<Descriptor> matches = new ArrayList<>();
        for (Descriptor candidate : all) {
            if (ending.equals("." + candidate.getFullName())) {
                return candidate;
            } else if (candidate.getFullName().endsWith(ending)) {
                matches.add(candidate);
            }
        }
        if (matches.size() == 1) {
            return matches.get(0);
        }
        List<String> names = (matches.isEmpty() ? all : matches)
                .stream().map(Descriptor::getFullName).toList();
        throw new SchemaException(file.getName() + " has " + (matches.isEmpty() ? "no" : "more than one")
                + " message called " + name + "; name " + Mismatch.oneOf(names));
    }

    private static byte[] indexes(Descriptor message) {
        List<Integer> path = new ArrayList<>();
        for (Descriptor type = message; type != null; type = type.getContainingType()) {
            path.add(0, type.getIndex());
        }
        if (path.equals(List.of(0))) {
            return new byte[] {0};
        }
        path.add(0, path.size());
        byte[] bytes = new byte[5 * path.size()];
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        try {
            for (int number : path) {
                out.writeSInt32NoTag(number);
            }
        } catch (IOException e) {
            throw new IllegalStateException("five bytes hold any index", e);
        }
        return Arrays.copyOf(bytes, out.getTotalBytesWritten());
    }
}
