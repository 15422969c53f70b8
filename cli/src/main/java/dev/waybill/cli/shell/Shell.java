package dev.waybill.cli.shell;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.util.Map;

/**
 * Everything that a command may touch of its process. Commands use this and never {@code System}, so tests can run
 * them in-process.
 *
 * @param in standard input, unbuffered
 * @param inIsTerminal whether a person types {@code in}
 * @param out standard output, for results
 * @param err standard error, for everything else
 * @param interrupts SIGINT and SIGTERM
 * @param environment the environment variables
 */
public record Shell(
        InputStream in,
        boolean inIsTerminal,
        Output out,
        Output err,
        Interrupts interrupts,
        Map<String, String> environment) {
    /** A shell without environment variables. */
    public Shell(InputStream in, boolean inIsTerminal, Output out, Output err, Interrupts interrupts) {
        this(in, inIsTerminal, out, err, interrupts, Map.of());
    }
    /**
     * The real process. Java cannot tell which of its streams is a terminal without loading native code, and a shell
     * script can, so the launcher lists their descriptors: {@code -Dwaybill.terminals=012} for all three.
     */
    public static Shell ofProcess() {
        String terminals = System.getProperty("waybill.terminals", "");
        boolean dumb = "dumb".equals(System.getenv("TERM"));
        boolean colour = System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
        return new Shell(
                new FileInputStream(FileDescriptor.in),
                terminals.contains("0"),
                new Output(new FileOutputStream(FileDescriptor.out), terminals.contains("1") && !dumb, colour),
                new Output(new FileOutputStream(FileDescriptor.err), terminals.contains("2") && !dumb, colour),
                Interrupts.ofProcess(),
                System.getenv());
    }
}
