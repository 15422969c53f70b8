/** The seam between the engine and whatever drives it: sockets, or a simulation. Not public API. */
@NullMarked
package dev.waybill.internal.link;

import org.jspecify.annotations.NullMarked;
