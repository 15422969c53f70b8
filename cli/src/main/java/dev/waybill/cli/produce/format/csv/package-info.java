/** CSV as spreadsheets save it. */
@NullMarked
package dev.waybill.cli.produce.format.csv;

import org.jspecify.annotations.NullMarked;
