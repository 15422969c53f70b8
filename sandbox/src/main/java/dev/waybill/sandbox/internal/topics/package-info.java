/** Creates, inspects and reads topics with Kafka's own clients. */
@NullMarked
package dev.waybill.sandbox.internal.topics;

import org.jspecify.annotations.NullMarked;
