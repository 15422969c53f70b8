/** The guarantees, one to a class, on one real broker behind the proxy. */
@NullMarked
package dev.waybill.acceptance.delivery;

import org.jspecify.annotations.NullMarked;
