/** Runs a workload's contenders in turn, and checks each run. */
@NullMarked
package dev.waybill.bench.race;

import org.jspecify.annotations.NullMarked;
