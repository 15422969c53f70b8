/** Builds descriptors from .proto text, and reads Protobuf's JSON mapping by them. */
@NullMarked
package dev.waybill.schema.internal.protobuf;

import org.jspecify.annotations.NullMarked;
