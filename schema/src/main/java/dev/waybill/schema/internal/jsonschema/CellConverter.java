package dev.waybill.schema.internal.jsonschema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Error;
import dev.waybill.schema.internal.json.InputRules;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.Numbers;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives cells the types that a schema wants. A member's type can come through any mix of references, conditions and
 * alternatives, so the validator is asked: a cell whose type it refuses moves on to its next reading.
 */
@SuppressWarnings("JavaLangClash") // The validator calls its findings Error.
final class CellConverter {
    private static final Set<String> ABOUT_TYPE = Set.of("type", "enum", "const");

    @FunctionalInterface
    interface Validator {
        List<Error> validate(JsonNode value) throws Mismatch;
    }

    private CellConverter() {}

    /** The row or single cell, converted. It may still be invalid. */
    static JsonNode convert(JsonNode value, InputRules rules, Validator validator) throws IOException, Mismatch {
        if (value instanceof ObjectNode row) {
            convertRow(row, rules, validator);
        } else if (value.isTextual() && validator.validate(value).stream().anyMatch(CellConverter::isAboutType)) {
            for (JsonNode reading : otherReadings(value.asText())) {
                if (validator.validate(reading).stream().noneMatch(e -> isAboutType(e) && depth(e) == 0)) {
                    return reading;
                }
            }
        }
        return value;
    }

    private static void convertRow(ObjectNode row, InputRules rules, Validator validator) throws IOException, Mismatch {
        Map<String, JsonNode> cells = new HashMap<>();
        row.properties().stream()
                .filter(cell -> cell.getValue().isTextual())
                .forEach(cell -> cells.put(cell.getKey(), cell.getValue()));
        Map<String, Deque<JsonNode>> untried = new HashMap<>();
        for (Map.Entry<String, JsonNode> cell : cells.entrySet()) {
            if (cell.getValue().asText().isBlank()) {
                Deque<JsonNode> readings = blankReadings(cell.getValue(), rules);
                row.set(cell.getKey(), readings.remove());
                untried.put(cell.getKey(), readings);
            }
        }
        for (boolean changed = true; changed; ) {
            changed = false;
            for (String name : refused(validator.validate(row), cells)) {
                JsonNode cell = requireNonNull(cells.get(name));
                if (!untried.containsKey(name)) {
                    untried.put(name, otherReadings(cell.asText()));
                    // If no reading fits, the error shows the cell as it was written.
                    untried.get(name).add(cell);
                }
                JsonNode next = untried.get(name).poll();
                if (next != null) {
                    changed = true;
                    if (next.isMissingNode()) {
                        row.remove(name);
                    } else {
                        row.set(name, next);
                    }
                }
            }
        }
    }

    /** The cells with a wrong type, or blank ones with any fault, unless an alternative took the value's type. */
    private static Set<String> refused(List<Error> errors, Map<String, JsonNode> cells) {
        Set<String> names = new HashSet<>();
        Set<String> wrongInside = new HashSet<>();
        for (Error error : errors) {
            String name = depth(error) == 0 ? null : error.getInstanceLocation().getName(0);
            JsonNode cell = name == null ? null : cells.get(name);
            if (cell != null && depth(error) > 1) {
                wrongInside.add(name);
            } else if (cell != null && (isAboutType(error) || cell.asText().isBlank())) {
                names.add(name);
            }
        }
        names.removeAll(wrongInside);
        return names;
    }

    private static Deque<JsonNode> blankReadings(JsonNode cell, InputRules rules) {
        boolean textFirst = rules.emptyCellIsText() || !cell.asText().isEmpty();
        JsonNode nothing = NullNode.getInstance();
        return new ArrayDeque<>(
                List.of(textFirst ? cell : nothing, textFirst ? nothing : cell, MissingNode.getInstance()));
    }

    private static Deque<JsonNode> otherReadings(String cell) throws IOException, Mismatch {
        Deque<JsonNode> readings = new ArrayDeque<>();
        byte[] text = cell.getBytes(UTF_8);
        byte[] json = JsonInput.quote(text, 0, text.length);
        try (JsonInput in = JsonInput.open(json, 0, json.length, true, InputRules.USUAL)) {
            if (Numbers.isNumber(in.scalar())) {
                addIfRead(readings, in, JsonTrees::number);
            } else if (in.scalar().startsWith("{") || in.scalar().startsWith("[")) {
                addIfRead(readings, in, at -> at.readCell("a value", JsonTrees::read));
            }
            addIfRead(readings, in, at -> BooleanNode.valueOf(at.bool()));
        }
        return readings;
    }

    private static void addIfRead(Deque<JsonNode> readings, JsonInput in, JsonInput.Reading<JsonNode> reading)
            throws IOException {
        try {
            readings.add(reading.read(in));
        } catch (Mismatch expected) {
            // The cell cannot be read that way.
        }
    }

    private static boolean isAboutType(Error error) {
        return ABOUT_TYPE.contains(String.valueOf(error.getKeyword()));
    }

    private static int depth(Error error) {
        return error.getInstanceLocation().getNameCount();
    }
}
