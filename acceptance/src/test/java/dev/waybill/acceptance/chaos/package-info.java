/** Seeded faults on three brokers under load, with every verdict checked against the topic. */
@NullMarked
package dev.waybill.acceptance.chaos;

import org.jspecify.annotations.NullMarked;
