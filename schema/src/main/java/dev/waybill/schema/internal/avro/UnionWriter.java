package dev.waybill.schema.internal.avro;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.json.ValueWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A value as the first branch that it fits, or as the branch that its wrapper names, as in {@code {"int": 1}}. An
 * object is read only once unless its first name leaves a choice.
 */
final class UnionWriter implements ValueWriter {
    private record Branch(int index, ValueWriter writer) {}

    private final List<Branch> branches = new ArrayList<>();
    private final List<Branch> objects = new ArrayList<>();
    private final Map<String, Branch> wrapped = new HashMap<>();
    private final String expected;
    private final boolean takesText;
    private int nullIndex = -1;
    private @Nullable Branch array;

    UnionWriter(Schema union, AvroCompiler compiler) {
        expected = ScalarWriters.describe(union);
        takesText = ScalarWriters.takesAnyText(union);
        List<Schema> types = union.getTypes();
        for (int i = 0; i < types.size(); i++) {
            Schema type = types.get(i);
            Branch branch = new Branch(i, compiler.writer(type));
            switch (type.getType()) {
                case NULL -> nullIndex = i;
                case ARRAY -> array = branch;
                case RECORD, MAP -> objects.add(branch);
                default -> branches.add(branch);
            }
            Branch named = branch.writer instanceof DecimalWriter decimal ? new Branch(i, decimal.wrapped()) : branch;
            wrapped.put(type.getFullName(), named);
            if (types.stream().filter(t -> t.getName().equals(type.getName())).count() == 1) {
                wrapped.putIfAbsent(type.getName(), named);
            }
        }
    }

    @Override
    public void write(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        JsonToken token = in.token();
        if (nullIndex >= 0 && (token == JsonToken.VALUE_NULL || isNullCell(in))) {
            Binary.writeLong(nullIndex, out);
        } else if (token == JsonToken.START_OBJECT) {
            writeObject(in, out);
        } else if (token == JsonToken.START_ARRAY && array != null) {
            writeAs(array, in, out);
        } else if (branches.size() == 1 && objects.isEmpty() && array == null) {
            writeAs(branches.get(0), in, out);
        } else {
            writeScalar(in, out);
        }
    }

    private boolean isNullCell(JsonInput in) throws IOException {
        return in.isBlankCell()
                && (!takesText || (in.isEmptyCell() && !in.rules().emptyCellIsText()));
    }

    private static void writeAs(Branch branch, JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        Binary.writeLong(branch.index, out);
        branch.writer.write(in, out);
    }

    private void writeScalar(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        int start = out.size();
        for (Branch branch : branches) {
            try {
                writeAs(branch, in, out);
                return;
            } catch (Mismatch e) {
                undo(e, start, out);
            }
        }
        if (!in.isCell() || (objects.isEmpty() && array == null)) {
            throw in.mismatch(expected);
        }
        ObjectWriter.writeCell(this, expected, in, out);
    }

    private void writeObject(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        int from = in.tokenStart();
        String first = in.next() == JsonToken.FIELD_NAME ? in.name() : null;
        // A column that happens to be called "string" is no wrapper.
        Branch named = first == null || in.isRow() ? null : wrapped.get(first);
        List<Branch> candidates = candidates(first, named != null);
        if (named != null && candidates.isEmpty()) {
            writeWrapped(named, in, out);
        } else if (candidates.isEmpty()) {
            throw in.mismatch(expected);
        } else if (named == null && candidates.size() == 1) {
            Binary.writeLong(candidates.get(0).index, out);
            ((ObjectWriter) candidates.get(0).writer).writeMembers(in, out);
        } else {
            List<ValueWriter> attempts = new ArrayList<>();
            if (named != null) {
                attempts.add((again, to) -> {
                    again.next();
                    writeWrapped(named, again, to);
                });
            }
            candidates.forEach(branch -> attempts.add((again, to) -> writeAs(branch, again, to)));
            tryEach(attempts, in, from, in.skipMembers(), out);
        }
    }

    /** The records and maps that may take an object. If none can and it is no wrapper, all, to explain why not. */
    private List<Branch> candidates(@Nullable String first, boolean mayBeWrapper) {
        if (first == null || (objects.size() == 1 && !mayBeWrapper)) {
            return objects;
        }
        List<Branch> candidates = new ArrayList<>();
        for (Branch branch : objects) {
            if (((ObjectWriter) branch.writer).accepts(first)) {
                candidates.add(branch);
            }
        }
        return candidates.isEmpty() && !mayBeWrapper ? objects : candidates;
    }

    private void writeWrapped(Branch branch, JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        in.next();
        writeAs(branch, in, out);
        if (in.next() != JsonToken.END_OBJECT) {
            throw Mismatch.wrongValue(expected, "a union's wrapper with a second member, " + Mismatch.quote(in.name()));
        }
    }

    /** If none fits, the attempt that got furthest into the value is most likely the one that was meant. */
    private static void tryEach(List<ValueWriter> attempts, JsonInput in, int from, int to, RecordBuffer out)
            throws IOException, Mismatch {
        int start = out.size();
        Mismatch best = null;
        int furthest = -1;
        for (ValueWriter attempt : attempts) {
            try (JsonInput again = in.reread(from, to)) {
                try {
                    attempt.write(again, out);
                    return;
                } catch (Mismatch e) {
                    undo(e, start, out);
                    if (again.tokenEnd() > furthest) {
                        best = e;
                        furthest = again.tokenEnd();
                    }
                }
            }
        }
        throw requireNonNull(best);
    }

    private static void undo(Mismatch failure, int start, RecordBuffer out) throws Mismatch {
        if (failure.isOfRecord()) {
            throw failure;
        }
        out.setSize(start);
    }
}
