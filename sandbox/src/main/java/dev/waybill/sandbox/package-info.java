/** Real Apache Kafka for tests and trials. Start at {@link dev.waybill.sandbox.Sandbox}. */
@NullMarked
package dev.waybill.sandbox;

import org.jspecify.annotations.NullMarked;
