package dev.waybill.agent;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Reads class files. */
final class ClassFiles {
    private ClassFiles() {}

    static ClassNode parse(byte[] bytes) {
        var node = new ClassNode();
        new ClassReader(bytes).accept(node, 0);
        return node;
    }

    static byte[] bytesOf(Class<?> type) throws IOException {
        return resource(type, "/" + pathOf(type.getName()));
    }

    static String pathOf(String className) {
        return className.replace('.', '/') + ".class";
    }

    static byte[] resource(Class<?> neighbour, String name) throws IOException {
        try (InputStream in = neighbour.getResourceAsStream(name)) {
            if (in == null) {
                throw new FileNotFoundException(name);
            }
            return in.readAllBytes();
        }
    }
}
