/** A client for Confluent's REST interface. It follows no redirect, and no message of its own holds a secret. */
@NullMarked
package dev.waybill.schema.internal.registry;

import org.jspecify.annotations.NullMarked;
