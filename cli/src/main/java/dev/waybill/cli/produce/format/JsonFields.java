package dev.waybill.cli.produce.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.cli.produce.format.JsonLine.Member;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a record's key, timestamp and headers from the JSON that is its value. */
final class JsonFields {
    private final RecordFields fields;
    private final TextCodec codec;
    private final List<@Nullable String> texts = new ArrayList<>();

    JsonFields(RecordFields fields, TextCodec codec) {
        this.fields = fields;
        this.codec = codec;
    }

    boolean isEmpty() {
        return fields.paths().isEmpty();
    }

    /** Checks all of {@code json} on the way. {@code advice} is for a value that has no fields. */
    void apply(String json, String advice, Entry entry) throws BadLine {
        FieldPath first = fields.paths().get(0);
        boolean byIndex =
                first.spelled().startsWith("/") && isIndex(first.steps().get(0));
        boolean array = byIndex && json.stripLeading().startsWith("[");
        List<Member> top =
                array ? JsonLine.children(json) : JsonLine.members(json, ", which " + first.flag() + " needs" + advice);
        texts.clear();
        for (FieldPath path : fields.paths()) {
            Member found = find(top, array, path);
            texts.add(found.isNull() ? null : found.text());
        }
        fields.apply(texts, codec, entry);
    }

    private static Member find(List<Member> top, boolean topIsArray, FieldPath path) throws BadLine {
        // A member whose own name starts with a slash is found under that name.
        Member found = named(top, path.spelled(), path);
        if (found != null && !topIsArray) {
            return found;
        }
        List<Member> children = top;
        boolean array = topIsArray;
        for (String step : path.steps()) {
            if (found != null) {
                array = found.kind() == JsonToken.START_ARRAY;
                children = found.kind().isStructStart() ? JsonLine.children(found.text()) : List.of();
            }
            found = array ? at(children, step) : named(children, step, path);
            if (found == null) {
                throw new BadLine(
                        "no member \"" + path.spelled() + "\" to take " + path.use() + " from" + hint(children, step));
            }
        }
        return requireNonNull(found);
    }

    private static @Nullable Member named(List<Member> members, String name, FieldPath path) throws BadLine {
        Member found = null;
        for (Member member : members) {
            if (member.name().equals(name)) {
                if (found != null) {
                    throw new BadLine(path.use() + ", \"" + name + "\", is given twice");
                }
                found = member;
            }
        }
        return found;
    }

    private static @Nullable Member at(List<Member> elements, String index) {
        return isIndex(index) && Integer.parseInt(index) < elements.size()
                ? elements.get(Integer.parseInt(index))
                : null;
    }

    private static boolean isIndex(String step) {
        return !step.isEmpty() && step.length() < 10 && step.chars().allMatch(c -> c >= '0' && c <= '9');
    }

    private static String hint(List<Member> members, String step) {
        for (Member member : members) {
            if (member.name().strip().equalsIgnoreCase(step)) {
                return ": there is \"" + member.name() + "\"";
            }
            if (member.kind().isStructStart()
                    && (step.startsWith(member.name() + ".") || step.startsWith(member.name() + "/"))) {
                return ": a nested one is written /" + step.replace('.', '/');
            }
        }
        return "";
    }
}
