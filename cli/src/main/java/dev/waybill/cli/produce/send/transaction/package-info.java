/** The ways of sending that rest on transactions: {@code --atomic} and {@code --resume}. */
@NullMarked
package dev.waybill.cli.produce.send.transaction;

import org.jspecify.annotations.NullMarked;
