/** TLS: key and trust stores, and a transport on the JDK's {@code SSLEngine}. Not public API. */
@NullMarked
package dev.waybill.internal.net.tls;

import org.jspecify.annotations.NullMarked;
