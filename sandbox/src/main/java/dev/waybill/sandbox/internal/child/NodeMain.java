package dev.waybill.sandbox.internal.child;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/**
 * One Kafka node. It formats its storage and serves in the same JVM, which saves loading Kafka twice. Kafka is called
 * by reflection, so that any release with these entry points will do.
 */
public final class NodeMain {
    /** The node's settings, in its directory. */
    public static final String SETTINGS = "server.properties";

    /** The storage tool's arguments, one to a line. The file is removed once they have been carried out. */
    public static final String FORMAT = "format.args";

    /** Appears when the node serves requests. */
    public static final String READY = "ready";

    private NodeMain() {}

    /** Takes the node's directory. */
    public static void main(String[] args) {
        try {
            Signals.ignore("INT");
            endWithParent();
            Path home = Path.of(args[0]);
            format(home.resolve(FORMAT));
            serve(home.resolve(SETTINGS));
            Files.createFile(home.resolve(READY));
        } catch (InvocationTargetException e) {
            fail(e.getCause() == null ? e : e.getCause());
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
            fail(e);
        }
    }

    /** The parent holds the other end of standard input, which closes however the parent ends. */
    private static void endWithParent() {
        Runnable watch = () -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                fail(e);
            }
            Runtime.getRuntime().halt(0);
        };
        new Thread(watch, "parent-watch").start();
    }

    private static void format(Path arguments) throws IOException, ReflectiveOperationException {
        if (Files.exists(arguments)) {
            Object status = Class.forName("kafka.tools.StorageTool")
                    .getMethod("execute", String[].class, PrintStream.class)
                    .invoke(null, Files.readAllLines(arguments).toArray(String[]::new), System.out);
            if (!status.equals(0)) {
                throw new IllegalStateException("Kafka's storage tool ended with status " + status);
            }
            Files.delete(arguments);
        }
    }

    private static void serve(Path settingsFile) throws IOException, ReflectiveOperationException {
        Properties settings = new Properties();
        try (InputStream in = Files.newInputStream(settingsFile)) {
            settings.load(in);
        }
        Class<?> config = Class.forName("kafka.server.KafkaConfig");
        Class<?> time = Class.forName("org.apache.kafka.common.utils.Time");
        Object server = Class.forName("kafka.server.KafkaRaftServer")
                .getConstructor(config, time)
                .newInstance(
                        config.getMethod("fromProps", Properties.class, boolean.class)
                                .invoke(null, settings, false),
                        time.getField("SYSTEM").get(null));
        server.getClass().getMethod("startup").invoke(server);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> shutDown(server), "shutdown"));
    }

    private static void shutDown(Object server) {
        try {
            server.getClass().getMethod("shutdown").invoke(server);
        } catch (ReflectiveOperationException e) {
            fail(e);
        }
        // An ordinary exit would dawdle over the thread that is reading standard input.
        Runtime.getRuntime().halt(0);
    }

    private static void fail(Throwable cause) {
        cause.printStackTrace();
        Runtime.getRuntime().halt(1);
    }
}
