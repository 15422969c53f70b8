package dev.waybill.schema.internal.registry;

/** The version of a subject that a schema means by a name: an Avro type, a .proto import or a {@code $ref}. */
public record Reference(String name, String subject, int version) {}
