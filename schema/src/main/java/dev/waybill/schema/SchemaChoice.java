package dev.waybill.schema;

import dev.waybill.schema.internal.json.InputRules;
import dev.waybill.schema.internal.registry.SchemaType;
import dev.waybill.schema.internal.source.Origin;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which schema to use, and how to read input for it. Immutable; making one reads no file and makes no request. */
public final class SchemaChoice {
    private static final Pattern FILE = Pattern.compile("(?is).*\\.(avsc|proto|json)");
    private static final Pattern VERSIONED = Pattern.compile("(?s)(.+)@(latest|-?[0-9]*)");

    final Origin origin;
    final @Nullable SchemaType type;
    final InputRules rules;

    private SchemaChoice(Origin origin, @Nullable SchemaType type, InputRules rules) {
        this.origin = origin;
        this.type = type;
        this.rules = rules;
    }

    private static SchemaChoice of(Origin origin) {
        return new SchemaChoice(origin, null, InputRules.USUAL);
    }

    /**
     * The value of {@code --value-schema} or {@code --key-schema}: {@code latest}, {@code id:N}, {@code SUBJECT},
     * {@code SUBJECT@VERSION}, or a file whose name ends in .avsc, .proto or .json.
     */
    public static SchemaChoice parse(String choice) throws SchemaException {
        if (choice.isBlank()) {
            throw new SchemaException("no schema is named; give latest, id:N, SUBJECT, SUBJECT@VERSION or a file");
        }
        if (choice.stripLeading().startsWith("{")) {
            return text(choice);
        }
        if (choice.equals("latest")) {
            return of(new Origin.Version(null, "latest"));
        }
        if (choice.startsWith("id:")) {
            return of(new Origin.Id(positive(choice.substring(3), "a schema id")));
        }
        if (FILE.matcher(choice).matches()) {
            try {
                return file(Path.of(choice));
            } catch (InvalidPathException e) {
                throw new SchemaException("cannot read the schema file " + choice + ": " + e.getReason());
            }
        }
        Matcher versioned = VERSIONED.matcher(choice);
        if (!versioned.matches()) {
            return of(new Origin.Version(choice, "latest"));
        }
        String version = versioned.group(2);
        return of(new Origin.Version(
                versioned.group(1), version.equals("latest") ? version : "" + positive(version, "a version")));
    }

    /** A schema file. Unless its name ends in .avsc or .proto, its contents tell the format. */
    public static SchemaChoice file(Path file) {
        return of(new Origin.File(file));
    }

    /** A schema's own text, which tells the format. What could be Avro or JSON Schema is Avro. */
    public static SchemaChoice text(String schema) {
        return of(new Origin.Text(schema));
    }

    /** Requires the format {@code AVRO}, {@code PROTOBUF} or {@code JSON}, which is then not told from the text. */
    public SchemaChoice withFormat(String format) throws SchemaException {
        return new SchemaChoice(origin, SchemaType.named(format), rules);
    }

    /** The Protobuf message, by its full name or an end of it that is unique. Otherwise it is the file's first. */
    public SchemaChoice withMessage(String name) {
        return with(new InputRules(name, rules.zone(), rules.emptyCellIsText(), rules.decimalsAreBytes()));
    }

    /** The zone of timestamps that have no offset. Otherwise they are refused. */
    public SchemaChoice withTimeZone(ZoneId zone) {
        return with(new InputRules(rules.message(), zone, rules.emptyCellIsText(), rules.decimalsAreBytes()));
    }

    /** An empty cell stays an empty string even where null is allowed: for input that marks its nulls otherwise. */
    public SchemaChoice withEmptyCellsAsText() {
        return with(new InputRules(rules.message(), rules.zone(), true, rules.decimalsAreBytes()));
    }

    /** A JSON string for an Avro decimal always holds its bytes, as Confluent's console tools read and print it. */
    public SchemaChoice withDecimalsAsBytes() {
        return with(new InputRules(rules.message(), rules.zone(), rules.emptyCellIsText(), true));
    }

    /** Whether this is a file or text, the only kinds that {@link Registration#REGISTER} has an effect on. */
    public boolean isLocal() {
        return origin instanceof Origin.File || origin instanceof Origin.Text;
    }

    /** Whether the subject given to {@link RecordEncoder#open} matters, so that the topic must be known. */
    public boolean needsSubject() {
        return isLocal() || (origin instanceof Origin.Version version && version.subject() == null);
    }

    private SchemaChoice with(InputRules changed) {
        return new SchemaChoice(origin, type, changed);
    }

    private static int positive(String digits, String what) throws SchemaException {
        long number = digits.strip().matches("[0-9]{1,10}") ? Long.parseLong(digits.strip()) : 0;
        if (number < 1 || number > Integer.MAX_VALUE) {
            throw new SchemaException(what + " is a whole number from 1 up, not \"" + digits + "\"");
        }
        return (int) number;
    }
}
