/** The spool's promises, on real Kafka and a real disk. */
@NullMarked
package dev.waybill.acceptance.spool;

import org.jspecify.annotations.NullMarked;
