/** {@code waybill produce}: its flags, and the wiring from input to cluster to summary. */
@NullMarked
package dev.waybill.cli.produce;

import org.jspecify.annotations.NullMarked;
