/** From files and pipes to lines of bytes: opening, decoding, splitting and stopping. */
@NullMarked
package dev.waybill.cli.produce.input;

import org.jspecify.annotations.NullMarked;
