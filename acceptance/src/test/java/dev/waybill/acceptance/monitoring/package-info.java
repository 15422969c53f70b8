/** What dashboards, alerts and brokers learn of a producer. */
@NullMarked
package dev.waybill.acceptance.monitoring;

import org.jspecify.annotations.NullMarked;
