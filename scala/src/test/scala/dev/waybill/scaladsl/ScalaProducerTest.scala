package dev.waybill.scaladsl

import dev.waybill.delivery.Outcome
import dev.waybill.sandbox.{Api, Sandbox}
import dev.waybill.scaladsl.internal.JavaConfig
import org.apache.kafka.clients.producer.{BufferExhaustedException, ProducerRecord}
import org.apache.kafka.common.config.ConfigException
import org.apache.kafka.common.errors.{NetworkException, RecordTooLargeException, SerializationException}
import org.apache.kafka.common.serialization.{Serializer, StringSerializer}
import org.junit.jupiter.api.Assertions.{assertEquals, assertFalse, assertThrows, assertTrue}
import org.junit.jupiter.api.{AfterAll, Test, TestInstance, Timeout}

import java.nio.charset.StandardCharsets.UTF_8
import scala.concurrent.ExecutionContext.parasitic
import scala.concurrent.duration.*
import scala.concurrent.{Await, Future}
import scala.jdk.CollectionConverters.*
import scala.util.Using

@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ScalaProducerTest {
  private val kafka = Sandbox.builder().proxied().start()

  @AfterAll def stopKafka(): Unit = kafka.close()

  @Test def recordsAreStoredInTheOrderOfTheCalls(): Unit = {
    kafka.createTopic("ordered", 1, 1)
    val config = Map[String, Any](
      "bootstrap.servers" -> List(kafka.bootstrapServers),
      "linger.ms" -> 1,
      "key.serializer" -> classOf[StringSerializer],
      "value.serializer" -> classOf[StringSerializer]
    )
    Using.resource(ScalaProducer[String, String](config)) { producer =>
      val sent = List(
        producer.send("ordered", "a"),
        producer.send("ordered", "key", "b"),
        producer.send(new ProducerRecord("ordered", "c"))
      )
      assertEquals(List(0L, 1L, 2L), sent.map(Await.result(_, 1.minute).offset))
    }
    assertEquals(List("a", "b", "c"), stored("ordered"))
  }

  @Test def sendDoesNotWaitForMetadataOrRoom(): Unit = {
    kafka.createTopic("held", 1, 1)
    withProducer("buffer.memory" -> 100000) { producer =>
      val value = "x" * 60000
      val first = Using.resource(kafka.proxy.api(Api.METADATA).holdRequest()) { _ =>
        val waiting = producer.send("held", value)
        assertFailed(producer.send("held", value), classOf[BufferExhaustedException], Outcome.NOT_WRITTEN)
        assertFalse(waiting.isCompleted)
        assertEquals(1L, producer.health.bufferedRecords)
        waiting
      }
      assertEquals(0L, producer.flush(1.minute).pending)
      assertEquals(0L, Await.result(first, 1.minute).offset)
    }
  }

  @Test def whatJavaWouldThrowIsAFailedFuture(): Unit = {
    val refusing: Serializer[String] = (_, _) => throw new SerializationException("no schema")
    val producer = ScalaProducer(Map("bootstrap.servers" -> kafka.bootstrapServers), new StringSerializer, refusing)

    assertFailed(producer.send("any", "a"), classOf[SerializationException], Outcome.NOT_WRITTEN)
    assertFailed(producer.send(null, "a"), classOf[IllegalArgumentException], Outcome.NOT_WRITTEN)
    assertFailed(producer.send(null), classOf[RuntimeException], Outcome.NOT_WRITTEN)
    producer.close(1.minute)
    assertFailed(producer.send("any", "a"), classOf[IllegalStateException], Outcome.NOT_WRITTEN)
  }

  @Test def aLostAcknowledgementIsUnknown(): Unit = {
    kafka.createTopic("doubt", 1, 1)
    withProducer("retries" -> 0) { producer =>
      Using.resource(kafka.proxy.api(Api.PRODUCE).dropReply()) { _ =>
        assertFailed(producer.send("doubt", "a"), classOf[NetworkException], Outcome.UNKNOWN)
      }
    }
    assertEquals(List("a"), stored("doubt"))
  }

  @Test def refusedMatchesOnlyARecordThatCanNeverBeWritten(): Unit = {
    kafka.createTopic("refusing", 1, 1)
    withProducer("buffer.memory" -> 100000) { producer =>
      def kind(sent: Future[?]): String = Await.result(sent.failed, 1.minute) match {
        case Refused()            => "refused"
        case Undelivered(outcome) => outcome.name
        case other                => other.toString
      }
      assertEquals("refused", kind(producer.send("refusing", "x" * 2000000)))
      Using.resource(kafka.proxy.api(Api.PRODUCE).holdRequest()) { _ =>
        producer.send("refusing", "x" * 60000)
        assertEquals("NOT_WRITTEN", kind(producer.send("refusing", "x" * 60000)))
      }
    }
  }

  @Test def sendWhenRoomWaitsForRoomAndKeepsTheOrder(): Unit = {
    kafka.createTopic("paced", 1, 1)
    val values = List.tabulate(20)(i => s"$i:" + "x" * 60000)
    withProducer("buffer.memory" -> 100000) { producer =>
      def offer(value: String) = producer.sendWhenRoom(new ProducerRecord("paced", value))
      val second = Using.resource(kafka.proxy.api(Api.PRODUCE).holdRequest()) { held =>
        assertTrue(offer(values.head).isCompleted)
        val waiting = offer(values(1))
        held.awaitHit()
        assertFalse(waiting.isCompleted)
        waiting
      }
      val last = values.drop(2).foldLeft(second)((before, value) => before.flatMap(_ => offer(value))(parasitic))
      assertEquals(19L, Await.result(last.flatten, 1.minute).offset)
      assertFailed(offer("x" * 200000).flatten, classOf[RecordTooLargeException], Outcome.NOT_WRITTEN)
    }
    assertEquals(values, stored("paced"))
  }

  @Test def closingEndsAWaitForRoom(): Unit =
    withProducer("buffer.memory" -> 100000) { producer =>
      Using.resource(kafka.proxy.api(Api.METADATA).holdRequest()) { _ =>
        producer.send("never", "x" * 60000)
        val waiting = producer.sendWhenRoom(new ProducerRecord("never", "x" * 60000))
        producer.close(Duration.Zero)
        assertFailed(waiting.flatten, classOf[IllegalStateException], Outcome.NOT_WRITTEN)
      }
    }

  @Test def aTimeMayBeADuration(): Unit = {
    val config = Map[String, Any](
      "delivery.timeout.ms" -> 2.minutes,
      "linger.ms" -> java.time.Duration.ofMillis(5),
      "sasl.login.refresh.buffer.seconds" -> 1.minute,
      "max.block.ms" -> Duration.Inf,
      "request.timeout.ms" -> Duration.Inf,
      "plugin.timeout" -> 1.second
    )
    val converted = JavaConfig(config)
    assertEquals(
      List[Any]("120000", "5", "60", Long.MaxValue.toString, Int.MaxValue.toString, 1.second),
      List("delivery.timeout.ms", "linger.ms", "sasl.login.refresh.buffer.seconds")
        .concat(List("max.block.ms", "request.timeout.ms", "plugin.timeout"))
        .map(converted.get)
    )
    withProducer("delivery.timeout.ms" -> 2.minutes)(producer => assertEquals(0L, producer.health.bufferedRecords))

    val error = assertThrows(classOf[ConfigException], () => withProducer("linger.ms" -> 500.micros)(_ => ()))
    assertTrue(error.getMessage.contains("linger.ms: It must be a multiple of 1 millisecond"), error.getMessage)
  }

  private def withProducer(setting: (String, Any))(test: ScalaProducer[String, String] => Unit): Unit = {
    val config = Map(setting).updated("bootstrap.servers", kafka.bootstrapServers)
    Using.resource(ScalaProducer(config, new StringSerializer, new StringSerializer))(test)
  }

  private def assertFailed(sent: Future[?], kind: Class[?], outcome: Outcome): Unit = {
    val error = Await.result(sent.failed, 1.minute)
    assertTrue(kind.isInstance(error), error.toString)
    assertEquals(Some(outcome), Undelivered.unapply(error))
  }

  private def stored(topic: String): List[String] =
    kafka.read(topic).asScala.map(record => new String(record.value, UTF_8)).toList
}
