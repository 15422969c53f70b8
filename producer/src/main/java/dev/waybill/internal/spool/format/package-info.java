/** The spool's files, byte by byte, as docs/spool-format.md describes them. Not public API. */
@NullMarked
package dev.waybill.internal.spool.format;

import org.jspecify.annotations.NullMarked;
