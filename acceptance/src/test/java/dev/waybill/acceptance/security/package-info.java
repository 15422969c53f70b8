/** TLS and SASL against one real broker with a listener for each case, and certificates made for the run. */
@NullMarked
package dev.waybill.acceptance.security;

import org.jspecify.annotations.NullMarked;
