/** Compiles an Avro schema into writers that go from JSON tokens to Avro's binary encoding, with no tree between. */
@NullMarked
package dev.waybill.schema.internal.avro;

import org.jspecify.annotations.NullMarked;
