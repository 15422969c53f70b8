/** Results as Markdown and as a chart. */
@NullMarked
package dev.waybill.bench.report;

import org.jspecify.annotations.NullMarked;
