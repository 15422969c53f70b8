package dev.waybill.scaladsl

import dev.waybill.delivery.Outcome
import dev.waybill.sandbox.{Api, Sandbox}
import org.apache.kafka.clients.producer.{BufferExhaustedException, ProducerRecord}
import org.apache.kafka.common.errors.{NetworkException, SerializationException}
import org.apache.kafka.common.serialization.{Serializer, StringSerializer}
import org.junit.jupiter.api.Assertions.{assertEquals, assertFalse, assertTrue}
import org.junit.jupiter.api.{AfterAll, Test, TestInstance, Timeout}

import java.nio.charset.StandardCharsets.UTF_8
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
