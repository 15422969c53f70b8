/** What is measured: workloads, contenders and their settings, and the records they send. */
@NullMarked
package dev.waybill.bench.plan;

import org.jspecify.annotations.NullMarked;
