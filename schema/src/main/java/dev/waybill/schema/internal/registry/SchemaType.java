package dev.waybill.schema.internal.registry;

import dev.waybill.schema.SchemaException;
import dev.waybill.schema.internal.json.Mismatch;

/** The formats, named as the REST interface names them. */
public enum SchemaType {
    AVRO("Avro"),
    PROTOBUF("Protobuf"),
    JSON("JSON");

    private final String title;

    SchemaType(String title) {
        this.title = title;
    }

    public static SchemaType named(String name) throws SchemaException {
        for (SchemaType type : values()) {
            if (type.name().equalsIgnoreCase(name)) {
                return type;
            }
        }
        throw new SchemaException("a schema's format must be AVRO, PROTOBUF or JSON, not " + Mismatch.quote(name));
    }

    /** Such as "Avro schema". */
    public String noun() {
        return title + " schema";
    }
}
