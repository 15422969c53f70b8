package dev.waybill.agent;

import java.io.IOException;
import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The code that is constructing a KafkaProducer on this thread. Most fields of a producer that is taken over stay null,
 * so one whose creator may read them is left alone.
 *
 * @param instantiated KafkaProducer, or the subclass of it that is being constructed
 * @param callers the classes on the stack below the constructors, nearest first
 */
record Creator(Class<?> producerClass, Class<?> instantiated, List<Class<?>> callers) {
    private static final String CAMEL_PRODUCER = "org.apache.camel.component.kafka.KafkaProducer";
    private static final Pattern FLINK_PRODUCER =
            Pattern.compile("org\\.apache\\.flink\\..*\\.FlinkKafkaInternalProducer");

    /** The JDK's ways to a private field, and those of Commons Lang and Spring. */
    private static final Set<String> REFLECTION = Set.of(
            "getDeclaredField",
            "getDeclaredFields",
            "findVarHandle",
            "findGetter",
            "getField",
            "findField",
            "readField",
            "readDeclaredField",
            "getPropertyValue");

    /** Reads the stack, because a constructor cannot ask for its object's class before that of Object has run. */
    static Creator of(Class<?> producerClass) {
        List<StackFrame> frames = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(all -> all.dropWhile(frame -> !constructs(frame, producerClass))
                        .toList());
        Class<?> instantiated = producerClass;
        int next = 0;
        while (next < frames.size() && constructs(frames.get(next), producerClass)) {
            instantiated = frames.get(next++).getDeclaringClass();
        }
        return new Creator(
                producerClass,
                instantiated,
                frames.stream()
                        .skip(next)
                        .<Class<?>>map(StackFrame::getDeclaringClass)
                        .toList());
    }

    private static boolean constructs(StackFrame frame, Class<?> producerClass) {
        return frame.getMethodName().equals("<init>") && producerClass.isAssignableFrom(frame.getDeclaringClass());
    }

    String name() {
        return callers.isEmpty() ? "native code" : callers.get(0).getName();
    }

    Optional<String> reasonToLeave(boolean transactional) {
        // Flink uses one subclass for all its guarantees, and reflects only to resume and commit transactions.
        if (FLINK_PRODUCER.matcher(instantiated.getName()).matches()) {
            return transactional
                    ? Optional.of("Flink's exactly-once sink reflects on KafkaProducer's transaction manager")
                    : Optional.empty();
        }
        if (!instantiated.equals(producerClass)) {
            return Optional.of("it is of a subclass, " + instantiated.getName()
                    + ", which may depend on KafkaProducer's internals");
        }
        if (callers.stream().anyMatch(caller -> caller.getName().equals(CAMEL_PRODUCER))) {
            return Optional.of("Camel's health check reflects on KafkaProducer's network client");
        }
        return callers.stream()
                .findFirst()
                .flatMap(this::reflectedField)
                .map(field -> "its creator appears to reflect on KafkaProducer's field '" + field + "'");
    }

    /** An instance field that would stay null and whose name the class holds as a string, if it uses reflection. */
    private Optional<String> reflectedField(Class<?> caller) {
        List<MethodNode> methods;
        try {
            methods = ClassFiles.parse(ClassFiles.bytesOf(caller)).methods;
        } catch (IOException | IllegalArgumentException generatedOrTooNew) {
            return Optional.empty();
        }
        Set<Object> constants = new HashSet<>();
        boolean reflects = false;
        for (MethodNode method : methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                reflects |= instruction instanceof MethodInsnNode call && REFLECTION.contains(call.name);
                if (instruction instanceof LdcInsnNode constant) {
                    constants.add(constant.cst);
                }
            }
        }
        return reflects ? emptyFieldAmong(constants) : Optional.empty();
    }

    private Optional<String> emptyFieldAmong(Set<Object> names) {
        for (Field field : producerClass.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())
                    && !ProducerRewriter.FILLED_FIELDS.contains(field.getName())
                    && names.contains(field.getName())) {
                return Optional.of(field.getName());
            }
        }
        return Optional.empty();
    }
}
