/** {@code waybill check}: whether a write would be accepted now, and how safe it would be. */
@NullMarked
package dev.waybill.cli.check;

import org.jspecify.annotations.NullMarked;
