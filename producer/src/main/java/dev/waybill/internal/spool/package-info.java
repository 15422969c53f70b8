/**
 * The spool's thread: it writes accepted batches to the log, and reads them back as numbered batches for the engine. Like
 * the engine it is a state machine, which is given its disk, its time and its chance. Not public API.
 */
@NullMarked
package dev.waybill.internal.spool;

import org.jspecify.annotations.NullMarked;
