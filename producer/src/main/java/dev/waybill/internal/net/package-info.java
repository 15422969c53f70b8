/**
 * Everything between the engine and the brokers: the network thread, name lookup, and links that connect, negotiate
 * versions and log in. Not public API.
 */
@NullMarked
package dev.waybill.internal.net;

import org.jspecify.annotations.NullMarked;
