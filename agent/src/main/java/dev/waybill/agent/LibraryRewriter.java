package dev.waybill.agent;

import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.nio.charset.StandardCharsets;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes the library's classes use {@code linked.Loggers} and {@code linked.PortableExceptions}, which say why. */
final class LibraryRewriter {
    private static final String LINKED = "dev/waybill/agent/linked/";
    private static final String LOGGER_FACTORY = "org/slf4j/LoggerFactory";

    private LibraryRewriter() {}

    static byte[] rewrite(byte[] original) {
        boolean logs = new String(original, StandardCharsets.ISO_8859_1).contains(LOGGER_FACTORY);
        boolean isException = new ClassReader(original).getSuperName().endsWith("Exception");
        if (!logs && !isException) {
            return original;
        }
        ClassNode type = ClassFiles.parse(original);
        redirectLoggers(type);
        if (isException) {
            addWriteReplace(type);
        }
        var writer = new ClassWriter(0);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static void redirectLoggers(ClassNode type) {
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof MethodInsnNode call
                        && call.owner.equals(LOGGER_FACTORY)
                        && call.name.equals("getLogger")) {
                    call.owner = LINKED + "Loggers";
                }
            }
        }
    }

    /** Protected, so that it serves subclasses too. */
    private static void addWriteReplace(ClassNode type) {
        MethodVisitor code = type.visitMethod(ACC_PROTECTED, "writeReplace", "()Ljava/lang/Object;", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(
                INVOKESTATIC,
                LINKED + "PortableExceptions",
                "replace",
                "(Ljava/lang/Throwable;)Ljava/lang/Object;",
                false);
        code.visitInsn(ARETURN);
        code.visitMaxs(1, 1);
    }
}
