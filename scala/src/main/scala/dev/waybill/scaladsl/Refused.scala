package dev.waybill.scaladsl

import dev.waybill.delivery.DeliveryFailure

/** Matches the failure of a record that was itself refused, say for its size, so that sending it again unchanged will
  * fail again. [[Undelivered]] matches that failure too, so put this case first.
  *
  * {{{
  * producer.send("orders", order).recoverWith {
  *   case Refused()                        => setAside(order)
  *   case Undelivered(Outcome.NOT_WRITTEN) => producer.send("orders", order)
  * }
  * }}}
  */
object Refused {
  def unapply(error: Throwable): Boolean = DeliveryFailure.of(error).filter(_.recordRefused).isPresent
}
