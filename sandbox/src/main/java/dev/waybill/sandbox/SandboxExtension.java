package dev.waybill.sandbox;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.opentest4j.TestAbortedException;

/**
 * Gives JUnit Jupiter's tests a {@link Sandbox} and {@link TestTopic topics} as parameters.
 *
 * <p>After each test it releases the faults that the test made, and fails the test if one of them never struck: such a
 * test has not tested what it says. It then brings back the brokers that the test stopped or paused.
 */
public final class SandboxExtension
        implements ParameterResolver, BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private static final SandboxExtension SHARED =
            new SandboxExtension(Sandbox.builder().proxied());
    private static final AtomicInteger TOPICS = new AtomicInteger();

    private record Before(TestFaults faults, List<Integer> running) {}

    private final Sandbox.@Nullable Builder builder;
    private @Nullable Sandbox sandbox;
    private @Nullable ExtensionContext owner;

    /** For {@code @ExtendWith}: one proxied broker, which all such classes share until the JVM ends. */
    public SandboxExtension() {
        this.builder = null;
    }

    /**
     * For {@code @RegisterExtension}: a sandbox of this description. In a static field it lasts for the class, and in an
     * instance field for one test.
     */
    public SandboxExtension(Sandbox.Builder builder) {
        this.builder = builder;
    }

    /** The sandbox, started if need be, for code that takes no parameters, such as a {@code @DynamicPropertySource}. */
    public synchronized Sandbox sandbox() {
        if (builder == null) {
            return SHARED.sandbox();
        }
        if (sandbox == null) {
            sandbox = builder.start();
        }
        return sandbox;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == Sandbox.class || (type == String.class && parameter.isAnnotated(TestTopic.class));
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Sandbox kafka = sandbox();
        Optional<TestTopic> topic = parameter.findAnnotation(TestTopic.class);
        if (topic.isEmpty()) {
            return kafka;
        }
        String name = "test-" + TOPICS.incrementAndGet();
        kafka.createTopic(
                name, topic.get().partitions(), Math.min(kafka.brokers().size(), 3));
        return name;
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        claim(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        claim(context);
        Sandbox kafka = sandbox();
        List<Integer> running = kafka.brokers().stream()
                .filter(id -> kafka.state(id) == Sandbox.State.RUNNING)
                .toList();
        store(context).put(Before.class, new Before(TestFaults.begin(), running));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Before before = store(context).remove(Before.class, Before.class);
        List<String> misses = before == null ? List.of() : before.faults().end();
        if (!closeIfOwnedBy(context) && before != null) {
            restore(before.running());
        }
        // A test that was aborted by an assumption has claimed nothing.
        if (!misses.isEmpty() && !(context.getExecutionException().orElse(null) instanceof TestAbortedException)) {
            throw new AssertionError(String.join("\n", misses) + "\nIf that is intended, call mayMiss() on the fault");
        }
    }

    @Override
    public void afterAll(ExtensionContext context) {
        closeIfOwnedBy(context);
    }

    private void restore(List<Integer> brokers) {
        Sandbox kafka = sandbox();
        brokers.forEach(kafka::resume);
        kafka.start(brokers.stream()
                .filter(id -> kafka.state(id) == Sandbox.State.STOPPED)
                .mapToInt(id -> id)
                .toArray());
    }

    /** The outermost context owns the sandbox, so that the end of a nested class leaves it running. */
    private synchronized void claim(ExtensionContext context) {
        if (owner == null) {
            owner = context;
        }
    }

    private synchronized boolean closeIfOwnedBy(ExtensionContext context) {
        if (builder == null || !context.equals(owner)) {
            return false;
        }
        owner = null;
        if (sandbox != null) {
            sandbox.close();
            sandbox = null;
        }
        return true;
    }

    private ExtensionContext.Store store(ExtensionContext context) {
        return context.getStore(ExtensionContext.Namespace.create(this));
    }
}
