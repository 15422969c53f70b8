package dev.waybill.scaladsl

import dev.waybill.WaybillProducer
import dev.waybill.delivery.{DeliveryFailure, FlushReport, Health}
import dev.waybill.scaladsl.internal.JavaConfig
import org.apache.kafka.clients.producer.{ProducerRecord, RecordMetadata}
import org.apache.kafka.common.serialization.Serializer

import scala.concurrent.{ExecutionContext, Future}
import scala.concurrent.duration.FiniteDuration
import scala.jdk.DurationConverters.*
import scala.jdk.FutureConverters.*
import scala.jdk.OptionConverters.*

/** A Kafka producer whose `send` never blocks and never throws. Every failure, a serializer's too, is a failed
  * `Future` whose outcome [[Undelivered]] extracts. Records of one partition are written in the order of the calls.
  * Safe to share between threads.
  *
  * @param underlying the Java producer, for transactions, metrics and the rest; closing either closes both
  */
final class ScalaProducer[K, V](val underlying: WaybillProducer[K, V]) extends AutoCloseable {

  /** Completes when the record is acknowledged, as `acks` defines that. Fails at once if the buffer is full. */
  def send(record: ProducerRecord[K, V]): Future[RecordMetadata] = underlying.sendAsync(record).asScala

  /** Sends a value without a key. */
  def send(topic: String, value: V): Future[RecordMetadata] = send(topic, null.asInstanceOf[K], value)

  /** Sends a value to the partition of its key. */
  def send(topic: String, key: K, value: V): Future[RecordMetadata] =
    if (topic == null) refuseNullTopic() else send(new ProducerRecord(topic, key, value))

  /** Sends a record as soon as the buffer has room for it, and blocks no thread meanwhile. The outer future completes
    * when the record has been taken or has failed for another reason, and never fails. The inner one is its verdict.
    *
    * A later record can overtake one that waits, so to keep their order, wait for each outer future.
    */
  def sendWhenRoom(record: ProducerRecord[K, V]): Future[Future[RecordMetadata]] = {
    val verdict = underlying.sendAsync(record)
    // A record that finds no room has already failed when sendAsync returns.
    val error = verdict.handle[Throwable]((_, error) => error).getNow(null)
    DeliveryFailure.of(error).toScala.flatMap(_.whenRoom.toScala) match {
      case Some(room) => room.asScala.flatMap(_ => sendWhenRoom(record))(ExecutionContext.parasitic)
      case None       => Future.successful(verdict.asScala)
    }
  }

  /** Blocks until every earlier record has its verdict, or for `limit`, and says how they stand. */
  def flush(limit: FiniteDuration): FlushReport = underlying.flush(limit.toJava)

  /** What is buffered, and what each stalled partition waits for. */
  def health: Health = underlying.health()

  /** Blocks until every record has its verdict, and fails those that have none after `limit`. */
  def close(limit: FiniteDuration): Unit = underlying.close(limit.toJava)

  /** Blocks until every record has its verdict. */
  override def close(): Unit = underlying.close()

  /** Kafka makes no record without a topic, so the verdict is the one that the Java producer gives a null record. */
  private def refuseNullTopic(): Future[RecordMetadata] =
    send(null).recoverWith { case refused =>
      val error = new IllegalArgumentException("The topic is null")
      refused.getSuppressed.foreach(error.addSuppressed)
      Future.failed(error)
    }(ExecutionContext.parasitic)
}

object ScalaProducer {

  /** Takes KafkaProducer's configuration keys, which must name both serializers. A time may be a duration. */
  def apply[K, V](config: Map[String, Any]): ScalaProducer[K, V] =
    new ScalaProducer(new WaybillProducer[K, V](JavaConfig(config)))

  /** Takes KafkaProducer's configuration keys, and serializers that it will close but not configure. */
  def apply[K, V](config: Map[String, Any], keys: Serializer[K], values: Serializer[V]): ScalaProducer[K, V] =
    new ScalaProducer(new WaybillProducer(JavaConfig(config), keys, values))
}
