/** The listener with TLS or SASL, and what a client needs to use it. */
@NullMarked
package dev.waybill.sandbox.internal.security;

import org.jspecify.annotations.NullMarked;
