/** The spool's queues on disk: writing, reading, recovery and the return of space. One thread uses it. Not public API. */
@NullMarked
package dev.waybill.internal.spool.log;

import org.jspecify.annotations.NullMarked;
