/** What is measured: workloads, clients and their settings, and the records they send. */
@NullMarked
package dev.waybill.bench.plan;

import org.jspecify.annotations.NullMarked;
