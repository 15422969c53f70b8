/** SASL: the JAAS login, the refresh of its credentials, and the exchange with each broker. Not public API. */
@NullMarked
package dev.waybill.internal.net.sasl;

import org.jspecify.annotations.NullMarked;
