/** What the three formats share: reading JSON values exactly, saying why one does not fit, and the output buffer. */
@NullMarked
package dev.waybill.schema.internal.json;

import org.jspecify.annotations.NullMarked;
