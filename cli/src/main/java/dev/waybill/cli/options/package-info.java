/** Flags that several commands share. */
@NullMarked
package dev.waybill.cli.options;

import org.jspecify.annotations.NullMarked;
