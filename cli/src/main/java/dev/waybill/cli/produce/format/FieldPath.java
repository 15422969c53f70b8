package dev.waybill.cli.produce.format;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where a field is in a record: a name, or a JSON Pointer such as {@code /customer/id}.
 *
 * @param flag the flag that named it
 * @param use what it becomes, such as "the key"
 * @param spelled as the user wrote it
 * @param steps the member names or array indexes that lead to it
 */
public record FieldPath(String flag, String use, String spelled, List<String> steps) {
    /** Reads a flag's value. */
    public static FieldPath of(String flag, String use, String spelled) {
        if (!spelled.startsWith("/")) {
            return new FieldPath(flag, use, spelled, List.of(spelled));
        }
        List<String> steps = Stream.of(spelled.substring(1).split("/", -1))
                .map(step -> step.replace("~1", "/").replace("~0", "~"))
                .toList();
        return new FieldPath(flag, use, spelled, steps);
    }

    /** The field's own name, without the way to it. */
    public String name() {
        return steps.get(steps.size() - 1);
    }
}
