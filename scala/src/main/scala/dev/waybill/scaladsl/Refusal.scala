package dev.waybill.scaladsl

import dev.waybill.delivery.{DeliveryFailure, Outcome}

import java.util.concurrent.CompletionStage
import java.util.{Optional, OptionalInt}

/** The verdict on arguments that do not even make a record, so that the Java producer never sees them. */
private final class Refusal extends DeliveryFailure("NOT_WRITTEN: refused before it was sent") {
  override def outcome: Outcome = Outcome.NOT_WRITTEN
  override def attempts: Int = 0
  override def broker: OptionalInt = OptionalInt.empty
  override def lastError: Optional[String] = Optional.empty
  override def recordRefused: Boolean = true
  override def whenRoom: Optional[CompletionStage[Void]] = Optional.empty
}

private object Refusal {
  def apply(problem: String): Exception = {
    val error = new IllegalArgumentException(problem)
    error.addSuppressed(new Refusal)
    error
  }
}
