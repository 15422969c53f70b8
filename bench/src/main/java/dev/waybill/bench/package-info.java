/** The side-by-side benchmark's command line. docs/performance.md explains the method. */
@NullMarked
package dev.waybill.bench;

import org.jspecify.annotations.NullMarked;
