package dev.waybill.sandbox.internal.node;

import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Finds out where this JVM gets its classes, so that a child can get them there too. */
final class ClassPaths {
    private ClassPaths() {}

    /** The jar or directory that holds the sandbox. */
    static Path ofSandbox() {
        return path(ClassPaths.class.getProtectionDomain().getCodeSource().getLocation());
    }

    /** All that the sandbox's class loader sees, in its order. The child follows a manifest's Class-Path by itself. */
    static List<Path> visible() {
        List<Path> entries = new ArrayList<>();
        for (ClassLoader loader = ClassPaths.class.getClassLoader(); loader != null; loader = loader.getParent()) {
            entries.addAll(0, of(loader));
        }
        return entries;
    }

    private static List<Path> of(ClassLoader loader) {
        if (loader instanceof URLClassLoader urls) {
            return Arrays.stream(urls.getURLs())
                    .filter(url -> url.getProtocol().equals("file"))
                    .map(ClassPaths::path)
                    .toList();
        }
        if (loader.equals(ClassLoader.getSystemClassLoader())) {
            return Stream.of("java.class.path", "jdk.module.path")
                    .flatMap(name -> Arrays.stream(System.getProperty(name, "").split(File.pathSeparator)))
                    .filter(entry -> !entry.isEmpty())
                    .map(Path::of)
                    .toList();
        }
        return List.of();
    }

    private static Path path(URL url) {
        try {
            return Path.of(url.toURI());
        } catch (URISyntaxException unescaped) {
            // File.toURL, which some build tools still call, leaves spaces as they are.
            return new File(url.getPath()).toPath();
        }
    }
}
