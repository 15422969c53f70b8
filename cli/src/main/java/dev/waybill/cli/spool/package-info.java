/** The commands that look after a spool folder: status, drain, export and discard. */
@NullMarked
package dev.waybill.cli.spool;

import org.jspecify.annotations.NullMarked;
