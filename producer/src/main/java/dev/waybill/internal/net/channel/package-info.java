/** Bytes on a non-blocking socket, and the seams at which TLS and SASL plug into a link. Not public API. */
@NullMarked
package dev.waybill.internal.net.channel;

import org.jspecify.annotations.NullMarked;
