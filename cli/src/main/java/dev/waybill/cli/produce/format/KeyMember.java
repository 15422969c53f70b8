package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.format.JsonLine.Member;
import dev.waybill.cli.produce.input.Slice;
import java.util.List;

/** {@code --key-field} on lines: the line is the value, unchanged, and one of its top-level members is the key. */
final class KeyMember implements LineReader.Parser {
    private final String name;
    private final TextCodec codec;

    KeyMember(String name, TextCodec codec) {
        this.name = name;
        this.codec = codec;
    }

    @Override
    public boolean parse(Slice line, Entry entry) throws BadLine {
        if (line.isBlank()) {
            return false;
        }
        Member key = find(JsonLine.members(codec.decode(line), ", which --key-field needs; or is it --format csv?"));
        entry.key.set(key.isNull() ? null : codec.encode(key.text()));
        entry.value.set(line.array(), line.start(), line.end());
        return true;
    }

    private Member find(List<Member> members) throws BadLine {
        Member found = null;
        String nearMiss = "";
        for (Member member : members) {
            if (member.name().equals(name)) {
                if (found != null) {
                    throw new BadLine("the key, \"" + name + "\", is given twice");
                }
                found = member;
            } else if (member.name().strip().equalsIgnoreCase(name)) {
                nearMiss = ": there is \"" + member.name() + "\"";
            }
        }
        if (found == null) {
            throw new BadLine("no member \"" + name + "\" to take the key from" + nearMiss);
        }
        return found;
    }
}
