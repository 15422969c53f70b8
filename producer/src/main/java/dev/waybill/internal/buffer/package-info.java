/** Where sending threads put records: open batches, the memory budget and partition choice. Not public API. */
@NullMarked
package dev.waybill.internal.buffer;

import org.jspecify.annotations.NullMarked;
