package dev.waybill.agent;

import static dev.waybill.agent.support.SharedKafka.KAFKA;
import static dev.waybill.agent.support.SharedKafka.newTopic;
import static dev.waybill.agent.support.SharedKafka.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.agent.apps.ManyProducers;
import dev.waybill.agent.support.ChildJvm;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which producers are taken over, what is said about each, and that all of them work. */
class DecisionsIT {
    private static ChildJvm app;
    private static List<String> written;

    @BeforeAll
    static void runApplication() throws Exception {
        app = ChildJvm.start(
                        "many-producers",
                        ChildJvm.shortRun(Jars.AGENT_FLAG + "=exclude=billing,audit-*", Jars.AGENT_FLAG),
                        ChildJvm.classPath(Jars.APPS, Jars.KAFKA_CLIENTS, Jars.SLF4J),
                        ManyProducers.class.getName(),
                        KAFKA.bootstrapServers(),
                        newTopic("decisions"),
                        Jars.AGENT)
                .finish();
        written = values("decisions");
    }

    @Test
    void producersWithoutAnIdAreTakenOverAndNumberedAsUsual() {
        assertThat(written).contains("unnamed on Waybill");
        assertThat(lineAbout("producer-1")).startsWith("INFO Took over");
        assertThat(lineAbout("producer-2")).startsWith("INFO Took over");
    }

    @ParameterizedTest
    @CsvSource({
        "audit-7,   its client.id matches exclude=audit-*",
        "subclass,  ManyProducers$Subclass",
        "reflected, reflect on KafkaProducer's field 'sender'"
    })
    void aProducerThatIsLeftWorksAndTheReasonIsLogged(String clientId, String reason) {
        assertThat(written).contains(clientId + " on KafkaProducer");
        assertThat(lineAbout(clientId)).startsWith("WARN Left").contains(reason);
    }

    @Test
    void aSettingThatOnlyKafkaProducerTakesIsLeftToIt() {
        assertThat(lineAbout("two-phase")).startsWith("WARN Left").contains("two-phase commit");
    }

    @Test
    void settingsOfWaybillsThatGoUnusedAreAnError() {
        assertThat(written).contains("misspelt on KafkaProducer");
        assertThat(lineAbout("misspelt")).startsWith("ERROR Left").endsWith("It ignores waybill.min.copys.");
    }

    @Test
    void aSpoolThatCannotBeHadIsAnErrorInBothLogs() {
        assertThat(written).contains("spooled on KafkaProducer");
        assertThat(lineAbout("spooled")).startsWith("ERROR Left").contains("IT HAS NO SPOOL");
        assertThat(app.output())
                .containsPattern("ERROR org.apache.kafka.clients.producer.waybill.agent - .*IT HAS NO SPOOL");
    }

    @Test
    void aSerializerIsClosedOnceWhicheverEngineGetsIt() {
        assertThat(written).contains("closing on Waybill");
        assertThat(app.output().lines()).containsOnlyOnce("closing: serializer closed", "spooled: serializer closed");
    }

    @Test
    void aSerializersCheckedExceptionIsNotWrapped() {
        assertThat(lineAbout("failing")).startsWith("INFO Took over");
        assertThat(app.output().lines()).contains("the serializer threw java.io.IOException: no registry");
    }

    @Test
    void aFailureSurvivesJavaSerializationWithoutTheLibrarysClasses() {
        assertThat(app.output()).containsPattern("read back: RecordTooLargeException, .*NOT_WRITTEN");
    }

    @Test
    void anInvalidConfigurationFailsAsItDidAndItsSecretIsNotLogged() {
        assertThat(app.output()).contains("invalid: ConfigException").doesNotContain("48151623");
    }

    @Test
    void aSecondFlagChangesNothing() {
        assertThat(app.agentLog().get(0)).startsWith("WARN The agent is named more than once");
    }

    private static String lineAbout(String clientId) {
        List<String> lines = app.agentLog().stream()
                .filter(line -> line.contains("producer '" + clientId + "'"))
                .toList();
        assertThat(lines).hasSize(1);
        return lines.get(0);
    }
}
