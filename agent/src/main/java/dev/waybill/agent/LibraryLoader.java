package dev.waybill.agent;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.jar.JarEntry;
import java.util.jar.JarInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the library from the jar inside the agent's, as a child of the loader of one copy of kafka-clients. The library
 * so links against that copy, and the application cannot see it or clash with it.
 *
 * <p>It is no URLClassLoader, which on Java 17 keeps the protection domains of the stack that made it, and with them
 * the loader of whichever plug-in constructed the first producer.
 */
final class LibraryLoader extends ClassLoader {
    private static final String LINKED_PACKAGE = "dev.waybill.agent.linked.";

    /** Each loader is stored in its KafkaProducer class, so the two are collected together. */
    private static final ClassValue<AtomicReference<LibraryLoader>> LOADERS = new ClassValue<>() {
        @Override
        protected AtomicReference<LibraryLoader> computeValue(Class<?> producerClass) {
            return new AtomicReference<>();
        }
    };

    private static @Nullable Map<String, byte[]> sharedFiles;

    static {
        registerAsParallelCapable();
    }

    private final Map<String, byte[]> files;

    private LibraryLoader(@Nullable ClassLoader parent, Map<String, byte[]> files) {
        super("waybill", parent);
        this.files = files;
    }

    static synchronized LibraryLoader beside(Class<?> producerClass) throws IOException {
        AtomicReference<LibraryLoader> stored = LOADERS.get(producerClass);
        LibraryLoader loader = stored.get();
        if (loader == null) {
            if (sharedFiles == null) {
                sharedFiles = unpackLibrary();
            }
            loader = new LibraryLoader(producerClass.getClassLoader(), sharedFiles);
            stored.set(loader);
        }
        return loader;
    }

    private static Map<String, byte[]> unpackLibrary() throws IOException {
        var files = new HashMap<String, byte[]>();
        byte[] packed = ClassFiles.resource(LibraryLoader.class, "waybill-producer.jar");
        try (var jar = new JarInputStream(new ByteArrayInputStream(packed))) {
            for (JarEntry entry = jar.getNextJarEntry(); entry != null; entry = jar.getNextJarEntry()) {
                files.put(entry.getName(), jar.readAllBytes());
            }
        }
        return files;
    }

    /** Looks here first, since the application may have another version of the library. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(LINKED_PACKAGE) && !files.containsKey(ClassFiles.pathOf(name))) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        byte[] inLibrary = files.get(ClassFiles.pathOf(name));
        try {
            byte[] bytes = inLibrary != null
                    ? LibraryRewriter.rewrite(inLibrary)
                    : ClassFiles.resource(LibraryLoader.class, "/" + ClassFiles.pathOf(name));
            definePackageOnce(name.substring(0, name.lastIndexOf('.')));
            return defineClass(name, bytes, 0, bytes.length, LibraryLoader.class.getProtectionDomain());
        } catch (IOException missing) {
            throw new ClassNotFoundException(name, missing);
        }
    }

    /** The library reports its package's version to brokers and in its metrics. */
    private void definePackageOnce(String name) {
        synchronized (getClassLoadingLock(name)) {
            if (getDefinedPackage(name) == null) {
                String version = LibraryLoader.class.getPackage().getImplementationVersion();
                definePackage(name, null, null, null, "Waybill", version, null, null);
            }
        }
    }
}
