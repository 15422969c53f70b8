package dev.waybill.agent.apps;

import java.io.File;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Runs {@link Plugin} in several class loaders at once, none of which sees the system class path. It then drops them,
 * and prints those that are collected.
 */
public final class PluginHost {
    private static final String PLUGIN = "dev.waybill.agent.apps.Plugin";

    private final Map<String, WeakReference<ClassLoader>> dropped = new LinkedHashMap<>();
    private final List<AutoCloseable> running = new ArrayList<>();
    private final String servers;
    private final String topic;

    private PluginHost(String servers, String topic) {
        this.servers = servers;
        this.topic = topic;
    }

    /** Takes the servers, a topic, the plug-in's folder, SLF4J's jars, and NAME=JAR for each kafka-clients. */
    public static void main(String[] args) throws Exception {
        var host = new PluginHost(args[0], args[1]);
        ClassLoader shared = host.runAll(args[2], args[3], List.of(args).subList(4, args.length));
        try {
            host.awaitCollection();
        } finally {
            Reference.reachabilityFence(shared);
        }
    }

    /** The last kafka-clients is shared, as Connect's is: it outlives the plug-in that made its first producer. */
    private ClassLoader runAll(String pluginPath, String slf4j, List<String> clients) throws Exception {
        ClassLoader parent = null;
        for (String named : clients) {
            String[] nameAndJar = named.split("=", 2);
            parent = loader(nameAndJar[1] + File.pathSeparator + slf4j, ClassLoader.getPlatformClassLoader());
            ClassLoader plugin = loader(pluginPath, parent);
            boolean shared = named.equals(clients.get(clients.size() - 1));
            dropped.put(nameAndJar[0], new WeakReference<>(shared ? plugin : parent));
            run(plugin, PLUGIN, nameAndJar[0]);
            if (nameAndJar[0].equals("3.9")) {
                run(plugin, PLUGIN + "$Sticky", "sticky");
            }
        }
        for (AutoCloseable plugin : running) {
            plugin.close();
        }
        running.clear();
        return parent;
    }

    private void run(ClassLoader plugin, String className, String name) throws ReflectiveOperationException {
        Thread.currentThread().setContextClassLoader(plugin);
        running.add((AutoCloseable) plugin.loadClass(className)
                .getConstructor(String.class, String.class, String.class)
                .newInstance(servers, topic, name));
        Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
    }

    private static ClassLoader loader(String classPath, ClassLoader parent) throws MalformedURLException {
        var urls = new ArrayList<URL>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), parent);
    }

    private void awaitCollection() throws InterruptedException {
        long deadlineNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
        while (!dropped.isEmpty() && System.nanoTime() - deadlineNs < 0) {
            System.gc();
            for (String name : List.copyOf(dropped.keySet())) {
                if (dropped.get(name).refersTo(null)) {
                    dropped.remove(name);
                    System.out.println("Collected " + name);
                }
            }
            TimeUnit.MILLISECONDS.sleep(100);
        }
    }
}
