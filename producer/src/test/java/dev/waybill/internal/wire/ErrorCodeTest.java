package dev.waybill.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ErrorCodeTest {
    @ParameterizedTest
    @EnumSource(value = ErrorCode.class, mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void agreesWithKafka(ErrorCode error) {
        Errors kafka = Errors.forCode(error.code());

        assertThat(error.name()).isEqualTo(kafka.name());
        assertThat(ErrorCode.of(error.code())).isSameAs(error);
        assertThat(error.isRetriable()).isEqualTo(kafka.exception() instanceof RetriableException);
        assertThat(error.exception("why"))
                .hasSameClassAs(kafka.exception())
                .hasMessage("why")
                .isNotSameAs(error.exception("why"));
    }

    @Test
    void unlistedCodesAreUnknownServerErrors() {
        assertThat(IntStream.of(Short.MIN_VALUE, -2, 4, 130, Short.MAX_VALUE)
                        .mapToObj(code -> ErrorCode.of((short) code)))
                .containsOnly(ErrorCode.UNKNOWN_SERVER_ERROR);
    }

    @Test
    void worksWithoutTheExceptionThatKafka3Lacks() throws Exception {
        try (URLClassLoader loader = new WithoutRebootstrap()) {
            Class<?> type = loader.loadClass(ErrorCode.class.getName());
            Object error = type.getField("REBOOTSTRAP_REQUIRED").get(null);

            Object exception = type.getMethod("exception", String.class).invoke(error, "why");

            assertThat(exception.getClass().getName()).isEqualTo(ApiException.class.getName());
        }
    }

    private static final class WithoutRebootstrap extends URLClassLoader {
        WithoutRebootstrap() {
            super(new URL[] {origin(ErrorCode.class), origin(ApiException.class)}, getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.endsWith(".RebootstrapRequiredException")) {
                throw new ClassNotFoundException(name);
            }
            return super.findClass(name);
        }

        private static URL origin(Class<?> type) {
            return type.getProtectionDomain().getCodeSource().getLocation();
        }
    }
}
