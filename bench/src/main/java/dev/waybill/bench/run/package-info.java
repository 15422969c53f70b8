/** Runs a workload's clients in turn, and checks each run. */
@NullMarked
package dev.waybill.bench.run;

import org.jspecify.annotations.NullMarked;
