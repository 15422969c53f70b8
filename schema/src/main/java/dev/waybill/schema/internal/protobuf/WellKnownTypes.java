package dev.waybill.schema.internal.protobuf;

import com.fasterxml.jackson.core.JsonToken;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.Times;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The messages of {@code google.protobuf} that JSON does not spell as an object of their fields. */
final class WellKnownTypes {
    static final String NULL_VALUE = "google.protobuf.NullValue";

    private static final Set<String> OWN_FORM = Stream.of(
                    "Any",
                    "Timestamp",
                    "Duration",
                    "FieldMask",
                    "Struct",
                    "Value",
                    "ListValue",
                    "DoubleValue",
                    "FloatValue",
                    "Int64Value",
                    "UInt64Value",
                    "Int32Value",
                    "UInt32Value",
                    "BoolValue",
                    "StringValue",
                    "BytesValue")
            .map(name -> "google.protobuf." + name)
            .collect(Collectors.toUnmodifiableSet());
    private static final Pattern DURATION = Pattern.compile("(-?)([0-9]{1,12})(?:\\.([0-9]{1,9}))?s");
    private static final Pattern MASK_PATH = Pattern.compile("[a-zA-Z0-9.]+");
    private static final Pattern CAPITAL = Pattern.compile("[A-Z]");
    private static final long LONGEST_DURATION = 315_576_000_000L;
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999999999Z");

    private final MessageReader reader;
    private final Map<String, Descriptor> messages;

    WellKnownTypes(MessageReader reader, Map<String, Descriptor> messages) {
        this.reader = reader;
        this.messages = messages;
    }

    static boolean hasOwnForm(Descriptor type) {
        return OWN_FORM.contains(type.getFullName());
    }

    /** Whether JSON's null is a value of this field, and does not mean that it is left out. */
    static boolean takesNull(FieldDescriptor field) {
        return isMessage(field, "google.protobuf.Value")
                || (field.getType() == FieldDescriptor.Type.ENUM
                        && field.getEnumType().getFullName().equals(NULL_VALUE));
    }

    static boolean takesAnyText(FieldDescriptor field) {
        return field.getType() == FieldDescriptor.Type.STRING || isMessage(field, "google.protobuf.StringValue");
    }

    private static boolean isMessage(FieldDescriptor field, String name) {
        return field.getType() == FieldDescriptor.Type.MESSAGE
                && field.getMessageType().getFullName().equals(name);
    }

    DynamicMessage read(Descriptor type, JsonInput in, int depth) throws IOException, Mismatch {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        switch (type.getName()) {
            case "Any" -> {
                return in.isCell() ? in.readCell("an object", json -> any(type, json, depth)) : any(type, in, depth);
            }
            case "Timestamp" -> timestamp(message, in);
            case "Duration" -> duration(message, in);
            case "FieldMask" -> set(message, 1, paths(in));
            case "Value" -> reader.readField(type.findFieldByName(kindOfValue(in)), message, in, depth);
            default -> reader.readField(type.findFieldByNumber(1), message, in, depth);
        }
        return message.buildPartial();
    }

    private static String kindOfValue(JsonInput in) {
        return switch (in.token()) {
            case START_OBJECT -> "struct_value";
            case START_ARRAY -> "list_value";
            case VALUE_STRING -> "string_value";
            case VALUE_TRUE, VALUE_FALSE -> "bool_value";
            case VALUE_NULL -> "null_value";
            default -> "number_value";
        };
    }

    private static void timestamp(DynamicMessage.Builder message, JsonInput in) throws IOException, Mismatch {
        Instant time = Times.timestamp(in);
        if (time.isBefore(EARLIEST) || time.isAfter(LATEST)) {
            throw in.mismatch("a timestamp in the years 1 to 9999");
        }
        set(message, 1, time.getEpochSecond());
        set(message, 2, time.getNano());
    }

    private static void duration(DynamicMessage.Builder message, JsonInput in) throws IOException, Mismatch {
        Matcher parts = DURATION.matcher(in.isString() ? in.scalar() : "");
        if (!parts.matches() || Long.parseLong(parts.group(2)) > LONGEST_DURATION) {
            throw in.mismatch("a duration of up to 10,000 years in seconds, such as \"1.5s\"");
        }
        String nanos = (Objects.requireNonNullElse(parts.group(3), "") + "000000000").substring(0, 9);
        set(message, 1, Long.parseLong(parts.group(1) + parts.group(2)));
        set(message, 2, Integer.parseInt(parts.group(1) + nanos));
    }

    private static List<String> paths(JsonInput in) throws IOException, Mismatch {
        String expected = "field paths such as \"user.displayName,photo\"";
        String text = in.string(expected);
        List<String> paths = new ArrayList<>();
        for (String path : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            if (!MASK_PATH.matcher(path).matches()) {
                throw in.mismatch(expected);
            }
            paths.add(CAPITAL.matcher(path).replaceAll("_$0").toLowerCase(Locale.ROOT));
        }
        return paths;
    }

    /** The object is read twice, since "@type" may be its last member. */
    private DynamicMessage any(Descriptor type, JsonInput in, int depth) throws IOException, Mismatch {
        if (in.token() != JsonToken.START_OBJECT) {
            throw in.mismatch("an object with \"@type\"");
        }
        int from = in.tokenStart();
        DynamicMessage.Builder any = DynamicMessage.newBuilder(type);
        if (in.next() == JsonToken.END_OBJECT) {
            return any.buildPartial();
        }
        String url = typeUrl(in);
        Descriptor packed = url.contains("/") ? messages.get(url.substring(url.lastIndexOf('/') + 1)) : null;
        if (packed == null) {
            String expected = "type.googleapis.com/ and a message of the schema or its imports";
            throw Mismatch.wrongValue(expected, Mismatch.quote(url)).in("@type");
        }
        try (JsonInput again = in.reread(from, in.tokenEnd())) {
            DynamicMessage value = hasOwnForm(packed)
                    ? packedValue(packed, again, depth + 1)
                    : reader.readFields(packed, again, depth + 1, true);
            set(any, 1, url);
            set(any, 2, value.toByteString());
            return any.buildPartial();
        }
    }

    private static String typeUrl(JsonInput in) throws IOException, Mismatch {
        String url = null;
        for (; in.token() != JsonToken.END_OBJECT; in.next()) {
            boolean isType = in.name().equals("@type");
            in.next();
            if (isType && url != null) {
                throw Mismatch.repeatedField("@type");
            }
            url = isType ? in.string("a string for \"@type\"") : url;
            in.skipValue();
        }
        if (url == null) {
            throw Mismatch.missingField("@type", "the type of the Any");
        }
        return url;
    }

    private DynamicMessage packedValue(Descriptor type, JsonInput in, int depth) throws IOException, Mismatch {
        DynamicMessage value = null;
        while (in.next() != JsonToken.END_OBJECT) {
            String name = in.name();
            in.next();
            if (name.equals("@type")) {
                continue;
            }
            if (!name.equals("value") || value != null) {
                throw name.equals("value")
                        ? Mismatch.repeatedField(name)
                        : Mismatch.unknownField(name, List.of("value"));
            }
            try {
                value = reader.read(type, in, depth);
            } catch (Mismatch e) {
                throw e.in(name);
            }
        }
        if (value == null) {
            throw Mismatch.missingField("value", "a " + type.getFullName());
        }
        return value;
    }

    private static void set(DynamicMessage.Builder message, int number, Object value) {
        message.setField(message.getDescriptorForType().findFieldByNumber(number), value);
    }
}
