package dev.waybill.acceptance.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.support.LogCapture;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Marks every secret of these tests, and fails a test class during which one was logged, at any level. */
final class Secrets implements BeforeAllCallback, AfterAllCallback {
    private static final String MARK = "hunter2";

    /** A password, the start of a token, or a PEM key. */
    private static final Pattern ANY = Pattern.compile(MARK + "|eyJhbGci|PRIVATE KEY-");

    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(Secrets.class);

    static String of(String name) {
        return MARK + "-" + name;
    }

    static void assertAbsentFrom(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).doesNotContainPattern(ANY);
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        context.getStore(NAMESPACE).put(LogCapture.class, LogCapture.start());
    }

    @Override
    public void afterAll(ExtensionContext context) {
        try (LogCapture log = context.getStore(NAMESPACE).remove(LogCapture.class, LogCapture.class)) {
            assertThat(log.all()).isNotEmpty().noneMatch(ANY.asPredicate());
        }
    }
}
