/** The spool's view of a disk, and the real one. Not public API. */
@NullMarked
package dev.waybill.internal.spool.disk;

import org.jspecify.annotations.NullMarked;
