/** The programs that run in the child JVMs. */
@NullMarked
package dev.waybill.sandbox.internal.child;

import org.jspecify.annotations.NullMarked;
