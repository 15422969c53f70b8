/** The process in which one Java client sends records and measures itself. */
@NullMarked
package dev.waybill.bench.driver;

import org.jspecify.annotations.NullMarked;
