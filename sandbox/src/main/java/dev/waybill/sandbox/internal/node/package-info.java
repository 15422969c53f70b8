/** Configures, starts and ends the child JVMs. */
@NullMarked
package dev.waybill.sandbox.internal.node;

import org.jspecify.annotations.NullMarked;
