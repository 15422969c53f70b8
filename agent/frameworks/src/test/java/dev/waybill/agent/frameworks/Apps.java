package dev.waybill.agent.frameworks;

import dev.waybill.agent.support.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the build has put the agent and the applications under apps/. */
final class Apps {
    static final String AGENT_FLAG = "-javaagent:" + Path.of("..", "target", "waybill-agent.jar");

    private Apps() {}

    static String classPath(String app) throws IOException {
        Path target = Path.of("apps", app, "target");
        return ChildJvm.classPath(
                target.resolve("classes"),
                Files.readString(target.resolve("classpath.txt")).strip());
    }

    /** A jar that the application's build has copied, and kept off its class path. */
    static Path copied(String app, String name) {
        return Path.of("apps", app, "target", "dependency", name + ".jar");
    }
}
