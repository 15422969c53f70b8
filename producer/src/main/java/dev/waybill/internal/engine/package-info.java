/** Every decision, made by one thread with no socket, clock or unseeded randomness of its own. Not public API. */
@NullMarked
package dev.waybill.internal.engine;

import org.jspecify.annotations.NullMarked;
