/** Validates records against a JSON Schema, which can reach nothing but its own references. */
@NullMarked
package dev.waybill.schema.internal.jsonschema;

import org.jspecify.annotations.NullMarked;
