package dev.waybill.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

/** The flag puts the jar on the application's class path, so what the jar holds matters. */
class JarIT {
    @Test
    void itShowsNoClassOutsideItsOwnPackage() throws IOException {
        try (var jar = new JarFile(Jars.AGENT.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
                    .contains("dev/waybill/agent/asm/ClassReader.class")
                    .allMatch(name -> name.startsWith("dev/waybill/agent/"));
        }
    }

    @Test
    void itsFirstClassLoadsOnJava8() throws IOException {
        try (var jar = new JarFile(Jars.AGENT.toFile())) {
            byte[] premain = jar.getInputStream(jar.getEntry("dev/waybill/agent/Premain.class"))
                    .readAllBytes();
            int majorVersion = ByteBuffer.wrap(premain).getShort(6);

            assertThat(majorVersion).isEqualTo(52);
        }
    }
}
