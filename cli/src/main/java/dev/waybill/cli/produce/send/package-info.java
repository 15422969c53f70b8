/** From records to verdicts: the loop, and one class for each way of sending. */
@NullMarked
package dev.waybill.cli.produce.send;

import org.jspecify.annotations.NullMarked;
