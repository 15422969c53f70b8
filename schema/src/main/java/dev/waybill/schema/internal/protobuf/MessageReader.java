package dev.waybill.schema.internal.protobuf;

import com.fasterxml.jackson.core.JsonToken;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.DynamicMessage;
import dev.waybill.schema.internal.json.FieldNames;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Protobuf's JSON mapping, for messages, lists and maps. protobuf-java's own {@code JsonFormat} names no path in its
 * errors, rounds floats, and lets the last of two equal names win.
 */
final class MessageReader {
    // What Protobuf's parsers accept unless they are told otherwise.
    private static final int DEEPEST = 100;

    private final Map<Descriptor, FieldNames> names = new HashMap<>();
    private final WellKnownTypes wellKnown;

    MessageReader(Map<String, Descriptor> messages) {
        this.wellKnown = new WellKnownTypes(this, messages);
    }

    DynamicMessage read(Descriptor type, JsonInput in, int depth) throws IOException, Mismatch {
        if (depth > DEEPEST) {
            throw Mismatch.ofRecord("messages nested deeper than " + DEEPEST + ", which Protobuf's parsers refuse");
        }
        if (WellKnownTypes.hasOwnForm(type)) {
            return wellKnown.read(type, in, depth);
        }
        if (in.isCell()) {
            return in.readCell("an object", json -> read(type, json, depth));
        }
        return readFields(type, in, depth, false);
    }

    /** In an {@code Any}, the member "@type" stands among the fields. */
    DynamicMessage readFields(Descriptor type, JsonInput in, int depth, boolean inAny) throws IOException, Mismatch {
        if (in.token() != JsonToken.START_OBJECT) {
            throw in.mismatch("an object");
        }
        List<FieldDescriptor> fields = type.getFields();
        FieldNames known = names.computeIfAbsent(type, MessageReader::namesOf);
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        boolean[] given = new boolean[fields.size()];
        while (in.next() != JsonToken.END_OBJECT) {
            String name = in.name();
            if (inAny && name.equals("@type")) {
                in.next();
                continue;
            }
            int index = known.indexOf(in);
            if (given[index]) {
                throw Mismatch.repeatedField(name);
            }
            given[index] = true;
            in.next();
            try {
                if (!isAbsent(fields.get(index), in)) {
                    readField(fields.get(index), message, in, depth);
                }
            } catch (Mismatch e) {
                throw e.in(name);
            }
        }
        for (FieldDescriptor field : fields) {
            if (field.isRequired() && !message.hasField(field)) {
                throw Mismatch.missingField(field.getName(), "a value, since it is required");
            }
        }
        return message.buildPartial();
    }

    void readField(FieldDescriptor field, DynamicMessage.Builder message, JsonInput in, int depth)
            throws IOException, Mismatch {
        OneofDescriptor oneof = field.getContainingOneof();
        if (oneof != null && message.hasOneof(oneof)) {
            throw Mismatch.wrongValue(
                    "only one field of " + oneof.getName(),
                    message.getOneofFieldDescriptor(oneof).getName() + " as well");
        }
        message.setField(field, field.isRepeated() ? readAll(field, in, depth) : readOne(field, in, depth));
    }

    private List<Object> readAll(FieldDescriptor field, JsonInput in, int depth) throws IOException, Mismatch {
        String expected = field.isMapField() ? "an object" : "an array";
        if (in.isCell()) {
            return in.readCell(expected, json -> readAll(field, json, depth));
        }
        if (in.token() != (field.isMapField() ? JsonToken.START_OBJECT : JsonToken.START_ARRAY)) {
            throw in.mismatch(expected);
        }
        if (field.isMapField()) {
            return readEntries(field.getMessageType(), in, depth + 1);
        }
        List<Object> items = new ArrayList<>();
        while (in.next() != JsonToken.END_ARRAY) {
            try {
                items.add(readOne(field, in, depth));
            } catch (Mismatch e) {
                throw e.at(items.size());
            }
        }
        return items;
    }

    private List<Object> readEntries(Descriptor entry, JsonInput in, int depth) throws IOException, Mismatch {
        FieldDescriptor keyField = entry.findFieldByNumber(1);
        FieldDescriptor valueField = entry.findFieldByNumber(2);
        Map<Object, Object> entries = new LinkedHashMap<>();
        while (in.next() != JsonToken.END_OBJECT) {
            String name = in.name();
            Object earlier;
            try {
                Object key = ScalarReader.key(keyField, name);
                in.next();
                DynamicMessage.Builder pair = DynamicMessage.newBuilder(entry)
                        .setField(keyField, key)
                        .setField(valueField, readOne(valueField, in, depth));
                earlier = entries.put(key, pair.buildPartial());
            } catch (Mismatch e) {
                throw e.in(name);
            }
            if (earlier != null) {
                throw Mismatch.repeatedField(name);
            }
        }
        return new ArrayList<>(entries.values());
    }

    private Object readOne(FieldDescriptor field, JsonInput in, int depth) throws IOException, Mismatch {
        return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
                ? read(field.getMessageType(), in, depth + 1)
                : ScalarReader.read(field, in);
    }

    private static boolean isAbsent(FieldDescriptor field, JsonInput in) throws IOException {
        if (in.token() == JsonToken.VALUE_NULL) {
            return field.isRepeated() || !WellKnownTypes.takesNull(field);
        }
        if (!in.isBlankCell()) {
            return false;
        }
        boolean takesText = !field.isRepeated() && WellKnownTypes.takesAnyText(field);
        return !takesText || (in.isEmptyCell() && !in.rules().emptyCellIsText() && !field.isRequired());
    }

    private static FieldNames namesOf(Descriptor type) {
        FieldNames names = new FieldNames(
                type.getFields().stream().map(FieldDescriptor::getName).toList());
        type.getFields().forEach(field -> names.alias(field.getJsonName(), field.getIndex()));
        return names;
    }
}
