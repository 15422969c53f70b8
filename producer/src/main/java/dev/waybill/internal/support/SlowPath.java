package dev.waybill.internal.support;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.Consumer;

/**
 * Calls what happens once a batch from code that runs once a record, in a way that the JIT compiler cannot inline.
 *
 * <p>It counts any call that has been made a hundred times as hot. Left alone, it compiles the whole life of a batch
 * into {@code send}, which takes seconds, and starts over whenever one of the rare branches in there is first taken.
 */
public final class SlowPath {
    @SuppressWarnings({"FieldCanBeFinal", "NonFinalStaticField"}) // It sees through a handle only if that is final.
    private static MethodHandle accept = findAccept();

    private SlowPath() {}

    /** Calls {@code work.accept(subject)}. With a method reference as the work, nothing is allocated. */
    public static <T> void run(Consumer<T> work, T subject) {
        try {
            accept.invokeExact(work, subject);
        } catch (RuntimeException | Error thrown) {
            throw thrown;
        } catch (Throwable checked) {
            throw new IllegalStateException(checked);
        }
    }

    private static MethodHandle findAccept() {
        try {
            return MethodHandles.publicLookup()
                    .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError("Consumer.accept", missing);
        }
    }
}
