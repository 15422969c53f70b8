package dev.waybill.scaladsl

import dev.waybill.delivery.{DeliveryFailure, Outcome}

import scala.jdk.OptionConverters.*

/** Matches the failure of a `send`, and says whether the record may be in the log.
  *
  * {{{
  * producer.send("orders", order).recoverWith {
  *   case Undelivered(Outcome.NOT_WRITTEN) => producer.send("orders-retry", order)
  * }
  * }}}
  */
object Undelivered {
  def unapply(error: Throwable): Option[Outcome] = DeliveryFailure.of(error).toScala.map(_.outcome)
}
