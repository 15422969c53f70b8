/** The record batch format, version 2, written in place. Not public API. */
@NullMarked
package dev.waybill.internal.wire.batch;

import org.jspecify.annotations.NullMarked;
