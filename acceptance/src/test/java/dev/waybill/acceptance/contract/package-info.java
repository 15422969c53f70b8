/**
 * What a {@code Producer} does, as one suite. Each test that extends {@code Contract} runs against both WaybillProducer
 * and KafkaProducer, so it is known to describe the real thing.
 */
package dev.waybill.acceptance.contract;
