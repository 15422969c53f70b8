/** What the parts of the sandbox share. Nothing in or below this package is public API. */
@NullMarked
package dev.waybill.sandbox.internal;

import org.jspecify.annotations.NullMarked;
