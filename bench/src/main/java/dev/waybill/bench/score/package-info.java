/** Figures, their statistics, and the targets that judge them. */
@NullMarked
package dev.waybill.bench.score;

import org.jspecify.annotations.NullMarked;
