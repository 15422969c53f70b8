/** A schema registry for tests. */
@NullMarked
package dev.waybill.standin;

import org.jspecify.annotations.NullMarked;
