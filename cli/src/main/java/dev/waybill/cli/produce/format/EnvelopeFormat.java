package dev.waybill.cli.produce.format;

import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.cli.produce.format.JsonLine.Member;
import dev.waybill.cli.produce.input.AnyLineEnd;
import dev.waybill.cli.produce.input.Framing;
import dev.waybill.cli.produce.input.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code --format jsonl}: one JSON envelope a line, as written by hand, by {@code --rejects} or by kcat. */
public final class EnvelopeFormat implements Format {
    /** The member that marks a line of a rejects file. */
    public static final String REJECTS_MARK = "waybill_rejects";

    /** The version of the rejects file, which is that member's value. */
    public static final int REJECTS_VERSION = 1;

    /** JSON spells a control character with six bytes. */
    private static final int EXPANSION = 6;

    private static final String USE_LINES = "; to send each line as it is, use --format lines";
    private static final int MOST_NOTICES = 10;

    /** As seconds since 1970, these span 2001 to 2286; as milliseconds, the first four months of 1970. */
    private static final long LEAST_LIKE_SECONDS = 1_000_000_000L;

    private static final long MOST_LIKE_SECONDS = 9_999_999_999L;

    private static final Set<String> KNOWN = Set.of(
            "key",
            "key_base64",
            "value",
            "value_base64",
            "payload",
            "headers",
            "partition",
            "timestamp",
            "ts",
            "topic");
    private static final Set<String> IGNORED =
            Set.of("offset", "tstype", "broker", "file", "line", "outcome", "error", REJECTS_MARK);

    private final byte @Nullable [] delimiter;
    private final RecordFields fields;
    private final boolean keepPartitions;

    /**
     * The fields are taken from each envelope's value. Its partition is ignored unless {@code keepPartitions}, as it
     * may come from another topic.
     */
    public EnvelopeFormat(byte @Nullable [] delimiter, RecordFields fields, boolean keepPartitions) {
        this.delimiter = delimiter;
        this.fields = fields;
        this.keepPartitions = keepPartitions;
    }

    @Override
    public Reader open(InputStream in, ReadContext context) throws IOException {
        Framing framing = delimiter == null ? new AnyLineEnd() : Framing.delimiter(delimiter);
        return new LineReader(
                FormatCheck.refuseUtf16(context.encoding().decode(in), context),
                framing,
                EXPANSION,
                context,
                new Parser(context));
    }

    private final class Parser implements LineReader.Parser {
        private final ReadContext context;
        private final TextCodec codec;
        private final JsonFields valueFields;
        private final Set<String> noticed = new HashSet<>();
        private boolean noticedSeconds;

        Parser(ReadContext context) {
            this.context = context;
            this.codec = new TextCodec(context.encoding());
            this.valueFields = new JsonFields(fields, codec);
        }

        @Override
        public boolean parse(Slice line, Entry entry) throws BadLine {
            if (line.isBlank()) {
                return false;
            }
            Map<String, Member> envelope = byName(JsonLine.members(codec.decode(line), USE_LINES));
            refuseUnsendableReject(envelope);
            Member value = oneOf(envelope, "value", "value_base64", "payload");
            if (value == null) {
                throw new BadLine("the envelope has no \"value\" member" + USE_LINES);
            }
            entry.value.set(bytes(value));
            entry.key.set(bytes(oneOf(envelope, "key", "key_base64")));
            entry.topic = topic(envelope.get("topic"));
            entry.timestamp = number(oneOf(envelope, "timestamp", "ts"), Long.MAX_VALUE);
            if (keepPartitions) {
                entry.partition = (int) number(envelope.get("partition"), Integer.MAX_VALUE);
            }
            addHeaders(envelope.get("headers"), entry.headers);
            noticeUnknownMembers(envelope.keySet(), entry.id);
            noticeSeconds(entry);
            if (!valueFields.isEmpty() && !entry.value.isNull()) {
                valueFields.apply(codec.decode(entry.value), " as the envelope's value", entry);
            }
            return true;
        }

        private void addHeaders(@Nullable Member headers, List<Entry.Field> into) throws BadLine {
            if (headers == null || headers.isNull()) {
                return;
            }
            if (!headers.kind().isStructStart()) {
                throw badHeaders();
            }
            List<Member> children = JsonLine.children(headers.text());
            for (int i = 0; i < children.size(); i++) {
                Member child = children.get(i);
                if (headers.kind() == JsonToken.START_OBJECT) {
                    into.add(new Entry.Field(codec.encode(child.name()), plainBytes(child)));
                } else if (child.kind() == JsonToken.START_OBJECT) {
                    into.add(header(byName(JsonLine.children(child.text()))));
                } else if (child.isString() && i + 1 < children.size()) {
                    into.add(new Entry.Field(codec.encode(child.text()), plainBytes(children.get(++i))));
                } else {
                    throw badHeaders();
                }
            }
        }

        private Entry.Field header(Map<String, Member> members) throws BadLine {
            Member name = members.get("key");
            Member value = oneOf(members, "value", "value_base64");
            if (name == null || !name.isString() || value == null) {
                throw badHeaders();
            }
            return new Entry.Field(codec.encode(name.text()), bytes(value));
        }

        private byte @Nullable [] bytes(@Nullable Member member) throws BadLine {
            if (member == null || member.isNull()) {
                return null;
            }
            return canonical(member.name()).endsWith("_base64") ? base64(member) : plainBytes(member);
        }

        private byte @Nullable [] plainBytes(Member member) throws BadLine {
            return member.isNull() ? null : codec.encode(member.text());
        }

        private void noticeSeconds(Entry entry) {
            if (!noticedSeconds && entry.timestamp >= LEAST_LIKE_SECONDS && entry.timestamp <= MOST_LIKE_SECONDS) {
                noticedSeconds = true;
                context.notices().accept(Timestamps.looksLikeSeconds(entry.id));
            }
        }

        /** A misspelt "key" would otherwise send every record without one, in silence. */
        private void noticeUnknownMembers(Set<String> names, long line) {
            for (String name : names) {
                boolean unknown = !KNOWN.contains(name) && !IGNORED.contains(name);
                if (unknown && noticed.size() < MOST_NOTICES && noticed.add(name)) {
                    context.notices()
                            .accept("\"" + name + "\", first on line " + line
                                    + ", is not a member of an envelope and is not sent");
                }
            }
        }
    }

    private static void refuseUnsendableReject(Map<String, Member> envelope) throws BadLine {
        Member version = envelope.get(REJECTS_MARK);
        if (version != null && !version.text().equals(String.valueOf(REJECTS_VERSION))) {
            throw new BadLine("saved by a newer waybill: the rejects format is " + version.text());
        }
        if (envelope.containsKey("raw_base64")) {
            throw new BadLine("saved under raw_base64 because it could not be parsed; mend it by hand");
        }
        if (version != null && oneOf(envelope, "value", "value_base64") == null) {
            throw new BadLine("too large to have been saved; take it from the original input");
        }
    }

    private static Map<String, Member> byName(List<Member> members) throws BadLine {
        Map<String, Member> byName = new HashMap<>();
        for (Member member : members) {
            if (byName.put(canonical(member.name()), member) != null) {
                throw new BadLine("a member is given twice: " + member.name());
            }
        }
        return byName;
    }

    private static String canonical(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    private static @Nullable Member oneOf(Map<String, Member> members, String... spellings) throws BadLine {
        Member found = null;
        for (String spelling : spellings) {
            Member member = members.get(spelling);
            if (member != null && found != null) {
                throw new BadLine("both \"" + found.name() + "\" and \"" + member.name() + "\" are given");
            }
            found = member == null ? found : member;
        }
        return found;
    }

    private static byte[] base64(Member member) throws BadLine {
        if (!member.isString()) {
            throw new BadLine("\"" + member.name() + "\" is not a string");
        }
        try {
            return Base64.getDecoder().decode(member.text());
        } catch (IllegalArgumentException e) {
            throw new BadLine("\"" + member.name() + "\" is not Base64: " + e.getMessage());
        }
    }

    private static @Nullable String topic(@Nullable Member topic) throws BadLine {
        if (topic == null || topic.isNull()) {
            return null;
        }
        if (!topic.isString()) {
            throw new BadLine("\"topic\" is not a string");
        }
        return topic.text();
    }

    /** Kafka and kcat both write -1 for "none". */
    private static long number(@Nullable Member member, long most) throws BadLine {
        if (member == null || member.isNull()) {
            return Entry.UNSET;
        }
        try {
            long number = Long.parseLong(member.text());
            if (number >= Entry.UNSET && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Refused below, in the same words as a number out of range.
        }
        String unit = most == Long.MAX_VALUE ? " of milliseconds since 1970" : ", 0 or more";
        throw new BadLine("\"" + member.name() + "\" is not a whole number" + unit);
    }

    private static BadLine badHeaders() {
        return new BadLine("\"headers\" is not an object, a list of objects with \"key\" and \"value\","
                + " or a flat list of names and values");
    }
}
