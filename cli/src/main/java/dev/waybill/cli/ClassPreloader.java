package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.shell.Logging;
import dev.waybill.cli.shell.Shell;
import dev.waybill.delivery.Outcome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Loads the classes that a short {@code produce} needs, so that the start script can list them for a class-data
 * archive. It sends one line to a socket of its own, which never answers.
 */
final class ClassPreloader {
    private static final String CLASS = ".class";

    private ClassPreloader() {}

    public static void main(String[] args) throws IOException, URISyntaxException, ClassNotFoundException {
        Shell real = Shell.ofProcess();
        Logging.sendTo(real.err(), false, true);
        try (ServerSocket silentServer = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var line = new ByteArrayInputStream("key\tvalue\n".getBytes(UTF_8));
            Shell shell = new Shell(line, false, real.out(), real.err(), real.interrupts());
            String server = silentServer.getInetAddress().getHostAddress() + ":" + silentServer.getLocalPort();
            Main.run(shell, "produce", "-b", server, "-t", "preload", "-K", "\\t", "-X", "max.block.ms=200");
        }
        // No reply came, so the code that reads replies has not been loaded yet.
        loadJarOf(Outcome.class);
        loadJarOf(Main.class);
        System.exit(0);
    }

    private static void loadJarOf(Class<?> member) throws IOException, URISyntaxException, ClassNotFoundException {
        Path location = Path.of(
                member.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (JarFile jar = new JarFile(location.toFile())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                if (name.endsWith(CLASS)) {
                    String binaryName = name.substring(0, name.length() - CLASS.length());
                    Class.forName(binaryName.replace('/', '.'), false, member.getClassLoader());
                }
            }
        }
    }
}
