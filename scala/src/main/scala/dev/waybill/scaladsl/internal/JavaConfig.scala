package dev.waybill.scaladsl.internal

import org.apache.kafka.clients.producer.ProducerConfig
import org.apache.kafka.common.config.{ConfigDef, ConfigException}

import java.util.concurrent.TimeUnit
import scala.concurrent.duration.{Duration, FiniteDuration}
import scala.jdk.CollectionConverters.*
import scala.jdk.DurationConverters.*

/** Turns Scala's values into those that Kafka's configuration takes. */
private[scaladsl] object JavaConfig {
  def apply(config: Map[String, Any]): java.util.Map[String, AnyRef] =
    config.map { case (key, value) => key -> convert(key, value) }.asJava

  /** A duration under a key that names no unit is left for the plug-in that reads it. */
  private def convert(key: String, value: Any): AnyRef = (value, unitOf(key)) match {
    case (duration: Duration, Some(unit))           => inUnit(key, duration, unit)
    case (duration: java.time.Duration, Some(unit)) => inUnit(key, duration.toScala, unit)
    case (list: Seq[?], _)                          => list.asJava
    case _                                          => value.asInstanceOf[AnyRef]
  }

  private def unitOf(key: String): Option[TimeUnit] =
    if (key.endsWith(".ms") || key == "sasl.kerberos.min.time.before.relogin") Some(TimeUnit.MILLISECONDS)
    else Option.when(key.endsWith(".seconds"))(TimeUnit.SECONDS)

  /** As text, which Kafka takes for a number of any width. */
  private def inUnit(key: String, duration: Duration, unit: TimeUnit): String = duration match {
    case finite: FiniteDuration if finite.toNanos % unit.toNanos(1) == 0 =>
      (finite.toNanos / unit.toNanos(1)).toString
    case Duration.Inf => largest(key).toString
    case _            => throw new ConfigException(key, duration, s"It must be a multiple of ${Duration(1, unit)}")
  }

  private def largest(key: String): Long =
    Option(ProducerConfig.configDef.configKeys.get(key)).map(_.`type`) match {
      case Some(ConfigDef.Type.LONG) => Long.MaxValue
      case _                         => Int.MaxValue.toLong
    }
}
