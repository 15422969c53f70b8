/**
 * Turns JSON and CSV rows into Avro, Protobuf and JSON Schema records, framed for a schema registry. It serves the
 * command line only, and may change in any release.
 *
 * <pre>{@code
 * SchemaRegistry registry = SchemaRegistry.of(Map.of("schema.registry.url", "http://localhost:8081"));
 * SchemaChoice choice = SchemaChoice.parse("latest").withMessage("shop.Order");
 * RecordEncoder values = RecordEncoder.open(registry, choice, "orders-value", Registration.LOOK_UP);
 * try {
 *     byte[] value = values.encodeJson(line, 0, line.length); // null is a tombstone
 * } catch (BadRecord e) {
 *     // wrong value for the schema: items[2].quantity: expected an int, found "two"
 * }
 * }</pre>
 *
 * <p>{@link dev.waybill.schema.RecordEncoder#open} makes every request that a load needs, so a {@link
 * dev.waybill.schema.SchemaException} comes before the first record. A format's library is loaded only when a schema
 * of that format is opened.
 */
@NullMarked
package dev.waybill.schema;

import org.jspecify.annotations.NullMarked;
