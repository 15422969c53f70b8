/** Shares out {@code buffer.memory}, and queues the senders that wait for it. Not public API. */
@NullMarked
package dev.waybill.internal.memory;

import org.jspecify.annotations.NullMarked;
