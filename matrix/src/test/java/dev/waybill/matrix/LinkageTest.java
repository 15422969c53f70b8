package dev.waybill.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.waybill.WaybillProducer;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.AppInfoParser;
import org.junit.jupiter.api.Test;

/** The JVM links lazily, so running tests finds a missing method only on the paths they take. This looks at all. */
class LinkageTest {
    /** Only the compiler reads these, so the JVM never looks for their classes. */
    private static final String COMPILE_TIME_ANNOTATIONS = "com.google.errorprone.annotations.";

    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .importUrl(
                    WaybillProducer.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void thisModuleRunsBesideTheOldestSupportedClients() {
        assertThat(AppInfoParser.getVersion()).isEqualTo("3.9.2");
    }

    @Test
    void onlyCodeBehindAVersionCheckCallsWhatIsMissing() {
        Stream<String> callers = LIBRARY.stream()
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .filter(access -> !access.getTargetOwner().isArray())
                .filter(access -> access.getTargetOwner().getPackageName().matches("(org|com|net)\\..*"))
                .filter(access -> access.getTarget().resolveMember().isEmpty())
                .map(access -> access.getOriginOwner().getSimpleName() + " calls "
                        + access.getTarget().getName());

        assertThat(callers)
                .containsExactlyInAnyOrder(
                        "Interceptors calls onAcknowledgement",
                        "SinceKafka4 calls <init>",
                        "OwnMetrics calls withPluginMetrics");
    }

    @Test
    void onlyCodeBehindAVersionCheckNamesAMissingClass() {
        Stream<String> users = LIBRARY.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> !use.getTargetClass().getName().startsWith(COMPILE_TIME_ANNOTATIONS))
                .filter(use -> isMissing(use.getTargetClass().getBaseComponentType()))
                .map(Dependency::getOriginClass)
                .map(JavaClass::getSimpleName);

        assertThat(users).containsOnly("OwnMetrics", "SinceKafka4");
    }

    @Test
    void everyMethodOfTheOlderInterfaceIsImplemented() {
        assertThat(WaybillProducer.class.getMethods())
                .filteredOn(method -> Modifier.isAbstract(method.getModifiers()))
                .extracting(Method::getName)
                .isEmpty();
    }

    private static boolean isMissing(JavaClass type) {
        return !type.isPrimitive()
                && ClassLoader.getSystemResource(type.getName().replace('.', '/') + ".class") == null;
    }
}
