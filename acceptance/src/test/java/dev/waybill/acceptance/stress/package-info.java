/** The concurrent parts, under many threads and badly behaved callers. */
@NullMarked
package dev.waybill.acceptance.stress;

import org.jspecify.annotations.NullMarked;
