package dev.waybill.agent.frameworks;

import static java.util.stream.Collectors.joining;

import dev.waybill.agent.support.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** Starts the programs of Kafka's distribution, with their files in one folder and their REST API on loopback. */
record Connect(Path folder) {
    static final String STANDALONE = "org.apache.kafka.connect.cli.ConnectStandalone";

    private static final String FILE_CONNECTOR = "connect-file-";

    /** As in the distribution, the file connector is not on the class path. It is a plug-in. */
    static ChildJvm start(String name, List<String> options, String main, Object... arguments) throws IOException {
        var all = new ArrayList<>(options);
        all.add("-Dlog4j2.level=INFO");
        String classPath = jars().filter(jar -> !jar.contains(FILE_CONNECTOR)).collect(joining(File.pathSeparator));
        return ChildJvm.start(name, all, classPath, main, arguments);
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    Path workerFile(String servers, int port, Map<String, String> more) throws IOException {
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        Path jar = Path.of(
                jars().filter(name -> name.contains(FILE_CONNECTOR)).findFirst().orElseThrow());
        Files.copy(jar, plugins.resolve(jar.getFileName()));
        var settings = new Properties();
        settings.put("bootstrap.servers", servers);
        settings.put("listeners", "http://127.0.0.1:" + port);
        settings.put("plugin.path", plugins.toString());
        settings.put("plugin.discovery", "service_load");
        settings.put("key.converter", "org.apache.kafka.connect.storage.StringConverter");
        settings.put("value.converter", "org.apache.kafka.connect.storage.StringConverter");
        settings.put("offset.flush.interval.ms", "1000");
        settings.putAll(more);
        if (!settings.containsKey("group.id")) {
            settings.put(
                    "offset.storage.file.filename", folder.resolve("offsets").toString());
        }
        return file("worker", settings);
    }

    Path file(String name, Map<?, ?> settings) throws IOException {
        var properties = new Properties();
        properties.putAll(settings);
        Path file = folder.resolve(name + ".properties");
        try (Writer out = Files.newBufferedWriter(file)) {
            properties.store(out, null);
        }
        return file;
    }

    private static Stream<String> jars() throws IOException {
        return Stream.of(Apps.classPath("connect").split(File.pathSeparator));
    }
}
