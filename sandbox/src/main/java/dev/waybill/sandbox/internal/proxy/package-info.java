/** Relays Kafka frames between clients and brokers, and applies faults to them. */
@NullMarked
package dev.waybill.sandbox.internal.proxy;

import org.jspecify.annotations.NullMarked;
