package dev.waybill.agent;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.F_SAME1;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Puts a branch at the start of KafkaProducer's constructor and public methods, and leaves their code after it:
 *
 * <pre>{@code
 * KafkaProducer(Map settings, Serializer key, Serializer value) {
 *     Map fields = offerToWaybill(settings, key, value);
 *     if (fields != null) { super(); waybillEngine = fields.get("waybillEngine"); ...; return; }
 *     ...
 * }
 * void flush() {
 *     if (waybillEngine != null) { waybillEngine.flush(); return; }
 *     ...
 * }
 * }</pre>
 *
 * <p>An overload that only calls another is not touched, so that a subclass or a tracing agent that intercepts the
 * other still sees the call. A class that cannot be taken over gets the offer alone, so that its producers are logged.
 */
final class ProducerRewriter {
    static final String ENGINE_FIELD = "waybillEngine";

    /** The engine, and the fields of KafkaProducer's own that tracing agents read in {@code send}. */
    static final Set<String> FILLED_FIELDS = Set.of(ENGINE_FIELD, "clientId", "producerConfig", "apiVersions");

    private static final String PRODUCER = "org/apache/kafka/clients/producer/Producer";
    private static final String SERIALIZER = "Lorg/apache/kafka/common/serialization/Serializer;";
    private static final String CONSTRUCTOR = "(Ljava/util/Map;" + SERIALIZER + SERIALIZER + ")V";

    /** The methods of Producer from 3.9 to 4.4, each with its number of parameters. */
    private static final Set<String> KNOWN_METHODS = Set.of(
            "send/1",
            "send/2",
            "flush/0",
            "close/0",
            "close/1",
            "partitionsFor/1",
            "metrics/0",
            "clientInstanceId/1",
            "registerMetricForSubscription/1",
            "unregisterMetricFromSubscription/1",
            "initTransactions/0",
            "beginTransaction/0",
            "sendOffsetsToTransaction/2",
            "commitTransaction/0",
            "abortTransaction/0");

    private final ClassNode type;
    private final MethodNode offer;
    private final List<MethodNode> publicMembers;

    private ProducerRewriter(ClassNode type, MethodNode offer) {
        this.type = type;
        this.offer = offer;
        publicMembers = type.methods.stream()
                .filter(method -> (method.access & (ACC_PUBLIC | ACC_STATIC | ACC_SYNTHETIC)) == ACC_PUBLIC)
                .toList();
    }

    static byte[] rewrite(byte[] original) throws IOException {
        MethodNode offer = ClassFiles.parse(ClassFiles.bytesOf(AgentCall.class)).methods.stream()
                .filter(method -> method.name.equals("offerToWaybill"))
                .findFirst()
                .orElseThrow();
        offer.access = ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC;
        return new ProducerRewriter(ClassFiles.parse(original), offer).rewrite();
    }

    private byte[] rewrite() {
        List<MethodNode> entrances =
                publicMembers.stream().filter(member -> !callsOverload(member)).toList();
        if (canTakeOver(entrances)) {
            type.fields.add(new FieldNode(
                    ACC_PRIVATE | ACC_FINAL | ACC_SYNTHETIC, ENGINE_FIELD, "L" + PRODUCER + ";", null, null));
            for (MethodNode member : entrances) {
                member.instructions.insert((isConstructor(member) ? construct() : delegate(member)).instructions);
            }
        } else {
            for (MethodNode member : entrances) {
                if (isConstructor(member) && member.desc.matches("\\(Ljava/util/(Map|Properties);.*")) {
                    member.instructions.insert(report().instructions);
                }
            }
        }
        type.methods.add(offer);
        // Computing frames would load classes. The original ones still hold, as we add no local variable.
        var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private boolean canTakeOver(List<MethodNode> entrances) {
        return type.superName.equals("java/lang/Object")
                && type.interfaces.contains(PRODUCER)
                && entrances.stream().allMatch(ProducerRewriter::isKnown);
    }

    private static boolean isKnown(MethodNode member) {
        return isConstructor(member)
                ? member.desc.equals(CONSTRUCTOR)
                : KNOWN_METHODS.contains(member.name + "/" + Type.getArgumentCount(member.desc));
    }

    private static boolean isConstructor(MethodNode member) {
        return member.name.equals("<init>");
    }

    private boolean callsOverload(MethodNode member) {
        for (AbstractInsnNode instruction : member.instructions) {
            if (instruction instanceof MethodInsnNode call
                    && call.owner.equals(type.name)
                    && call.name.equals(member.name)
                    && publicMembers.stream()
                            .anyMatch(other -> other.name.equals(call.name) && other.desc.equals(call.desc))) {
                return true;
            }
        }
        return false;
    }

    private MethodNode construct() {
        var code = new MethodNode();
        var original = new Label();
        code.visitVarInsn(ALOAD, 1);
        code.visitVarInsn(ALOAD, 2);
        code.visitVarInsn(ALOAD, 3);
        code.visitMethodInsn(INVOKESTATIC, type.name, offer.name, offer.desc, false);
        code.visitInsn(DUP);
        code.visitJumpInsn(IFNULL, original);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, type.superName, "<init>", "()V", false);
        for (FieldNode field : type.fields) {
            if (FILLED_FIELDS.contains(field.name)) {
                fill(code, field);
            }
        }
        code.visitInsn(POP);
        code.visitInsn(RETURN);
        code.visitLabel(original);
        code.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/util/Map"});
        code.visitInsn(POP);
        return code;
    }

    /** Sets the field from the map on top of the stack, and leaves the map there. */
    private void fill(MethodNode code, FieldNode field) {
        code.visitInsn(DUP);
        code.visitLdcInsn(field.name);
        code.visitMethodInsn(INVOKEINTERFACE, "java/util/Map", "get", "(Ljava/lang/Object;)Ljava/lang/Object;", true);
        code.visitTypeInsn(CHECKCAST, Type.getType(field.desc).getInternalName());
        code.visitVarInsn(ALOAD, 0);
        code.visitInsn(SWAP);
        code.visitFieldInsn(PUTFIELD, type.name, field.name, field.desc);
    }

    private MethodNode delegate(MethodNode method) {
        var code = new MethodNode();
        var original = new Label();
        loadEngine(code);
        code.visitJumpInsn(IFNULL, original);
        loadEngine(code);
        int slot = 1;
        for (Type parameter : Type.getArgumentTypes(method.desc)) {
            code.visitVarInsn(parameter.getOpcode(ILOAD), slot);
            slot += parameter.getSize();
        }
        code.visitMethodInsn(INVOKEINTERFACE, PRODUCER, method.name, method.desc, true);
        code.visitInsn(Type.getReturnType(method.desc).getOpcode(IRETURN));
        code.visitLabel(original);
        code.visitFrame(F_SAME, 0, null, 0, null);
        code.visitInsn(NOP); // The original may begin with a frame of its own, and two cannot share an offset.
        return code;
    }

    private void loadEngine(MethodNode code) {
        code.visitVarInsn(ALOAD, 0);
        code.visitFieldInsn(GETFIELD, type.name, ENGINE_FIELD, "L" + PRODUCER + ";");
    }

    private MethodNode report() {
        var code = new MethodNode();
        code.visitVarInsn(ALOAD, 1);
        code.visitInsn(ACONST_NULL);
        code.visitInsn(ACONST_NULL);
        code.visitMethodInsn(INVOKESTATIC, type.name, offer.name, offer.desc, false);
        code.visitInsn(POP);
        return code;
    }
}
