/** Waybill for Spring Kafka and Spring Boot. */
@NullMarked
package dev.waybill.spring;

import org.jspecify.annotations.NullMarked;
