/** The {@code waybill} command: picks a subcommand, runs it and turns its end into an exit status. */
@NullMarked
package dev.waybill.cli;

import org.jspecify.annotations.NullMarked;
