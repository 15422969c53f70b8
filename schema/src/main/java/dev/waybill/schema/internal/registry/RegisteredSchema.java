package dev.waybill.schema.internal.registry;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A schema as the registry has it. One that was fetched by its id has no subject, and the version 0. */
public record RegisteredSchema(
        int id, @Nullable String subject, int version, SchemaType type, String text, List<Reference> references) {
    RegisteredSchema withType(SchemaType known) {
        return new RegisteredSchema(id, subject, version, known, text, references);
    }

    /** Such as "Avro schema 7 (orders-value, version 2)". */
    public String describe() {
        return type.noun() + " " + id + (subject == null ? "" : " (" + subject + ", version " + version + ")");
    }
}
