/** From lines to records: one class for each {@code --format}. */
@NullMarked
package dev.waybill.cli.produce.format;

import org.jspecify.annotations.NullMarked;
