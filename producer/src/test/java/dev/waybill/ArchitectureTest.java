package dev.waybill;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.apache.kafka.common.annotation.InterfaceAudience;
import org.junit.jupiter.api.Test;

/** The lines that the design draws through the library. */
class ArchitectureTest {
    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.waybill");

    /** From the top. A package may use those after it. */
    private static final List<String> LAYERS = List.of(
            "dev.waybill",
            "dev.waybill.internal.caller",
            "dev.waybill.internal.net",
            "dev.waybill.internal.plugin",
            "dev.waybill.internal.metrics",
            "dev.waybill.internal.engine",
            "dev.waybill.internal.spool",
            "dev.waybill.internal.link",
            "dev.waybill.internal.buffer",
            "dev.waybill.internal.memory",
            "dev.waybill.internal.completion",
            "dev.waybill.internal.wire",
            "dev.waybill.internal.model",
            "dev.waybill.internal.support",
            "dev.waybill.delivery");

    @Test
    void usesOnlyKafkasPublicApi() {
        noClasses()
                .should()
                .dependOnClassesThat(describe("are internal to Kafka", ArchitectureTest::isInternalToKafka))
                .because("the application chooses the release of kafka-clients")
                .check(LIBRARY);
    }

    @Test
    void neverUsesKafkaProducer() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveSimpleName("KafkaProducer")
                .check(LIBRARY);
    }

    @Test
    void eachLayerUsesOnlyThoseBelowIt() {
        List<String> upwards = LIBRARY.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> LIBRARY.contain(
                        use.getTargetClass().getBaseComponentType().getName()))
                .filter(use -> layerOf(use.getTargetClass()) < layerOf(use.getOriginClass()))
                .map(use -> use.getDescription())
                .toList();

        assertThat(upwards).isEmpty();
        assertThat(LIBRARY)
                .allSatisfy(type ->
                        assertThat(layerOf(type)).as("layer of %s", type).isNotNegative());
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(LIBRARY);
    }

    @Test
    void theEngineHasNoSocketOrThread() {
        noClasses()
                .that()
                .resideInAPackage("dev.waybill.internal.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "javax.net..", "java.nio.channels..")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\..*\\.(Thread|Timer|LockSupport|Executors|ThreadPoolExecutor|ForkJoinPool)")
                .because("a simulation runs it on one thread")
                .check(LIBRARY);
    }

    @Test
    void whatTheSimulationRunsIsGivenItsTimeAndItsChance() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..internal.engine..",
                        "..internal.buffer..",
                        "..internal.memory..",
                        "..internal.completion..",
                        "..internal.wire..")
                .should()
                .callCodeUnitWhere(
                        describe("the result differs between runs", call -> differsBetweenRuns(call.getTarget())))
                .because("a seed must replay exactly")
                .check(LIBRARY);
    }

    /** Kafka marks its public classes, so anything without the mark is internal. */
    private static boolean isInternalToKafka(JavaClass used) {
        JavaClass type = used.getBaseComponentType();
        if (!type.getPackageName().startsWith("org.apache.kafka")) {
            return false;
        }
        return type.getEnclosingClass()
                .map(ArchitectureTest::isInternalToKafka)
                .orElseGet(() -> !type.isAnnotatedWith(InterfaceAudience.Public.class));
    }

    private static int layerOf(JavaClass type) {
        String name = type.getBaseComponentType().getPackageName();
        return LAYERS.indexOf(name.replaceFirst("(\\.internal\\.\\w+)\\..*", "$1"));
    }

    private static boolean differsBetweenRuns(CodeUnitAccessTarget target) {
        return target.getFullName()
                .matches("java\\.lang\\.System\\.(nanoTime|currentTimeMillis|identityHashCode)\\(.*"
                        + "|java\\.time\\.(\\w+\\.now\\(|Clock\\.).*"
                        + "|java\\.lang\\.Math\\.random\\(\\)"
                        + "|java\\.util\\.(Splittable)?Random\\.<init>\\(\\)"
                        + "|.*(ThreadLocalRandom|SecureRandom|\\.randomUUID|\\.randomUuid).*");
    }
}
