/** Verdicts and how they reach the application: futures, callbacks and flush. Not public API. */
@NullMarked
package dev.waybill.internal.completion;

import org.jspecify.annotations.NullMarked;
