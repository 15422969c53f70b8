package dev.waybill.cli.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Style;
import dev.waybill.cli.shell.Table;
import dev.waybill.cli.shell.Text;
import dev.waybill.sandbox.Sandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;

/** Carries out the orders on standard input. Its end is not an order, so a sandbox can run in the background. */
final class Console {
    static final String HELP = "Type stop N, kill N, start N, status or quit. Ctrl-C also ends it.";

    private static final Pattern ABOUT_A_BROKER = Pattern.compile("(stop|kill|start)\\s+(\\d{1,9})");

    private final Sandbox kafka;
    private final Shell shell;
    private final Runnable quit;

    Console(Sandbox kafka, Shell shell, Runnable quit) {
        this.kafka = kafka;
        this.shell = shell;
        this.quit = quit;
    }

    /** Reads on a thread of its own, because nothing can wake a read of standard input. */
    void start() {
        Thread reader = new Thread(this::readOrders, "waybill-sandbox-console");
        reader.setDaemon(true);
        reader.start();
    }

    private void readOrders() {
        BufferedReader in = new BufferedReader(new InputStreamReader(shell.in(), UTF_8));
        try {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String order = line.strip().toLowerCase(Locale.ROOT);
                if (order.equals("quit") || order.equals("exit")) {
                    quit.run();
                    return;
                }
                obey(order);
            }
        } catch (IOException e) {
            shell.err()
                    .warning("standard input cannot be read, so only a signal ends the sandbox: " + Text.describe(e));
        }
    }

    private void obey(String order) {
        Matcher words = ABOUT_A_BROKER.matcher(order);
        try {
            if (words.matches()) {
                change(words.group(1), Integer.parseInt(words.group(2)));
            } else if (order.equals("status")) {
                printStatus();
            } else if (!order.isEmpty()) {
                shell.err().error("that is not an order. " + HELP);
            }
        } catch (IllegalArgumentException | IllegalStateException | KafkaException e) {
            if (!shell.interrupts().raised()) {
                shell.err().error(Text.describe(e));
            }
        }
    }

    private void change(String verb, int broker) {
        boolean stopped = kafka.state(broker) == Sandbox.State.STOPPED;
        if (stopped != verb.equals("start")) {
            shell.out().println("broker " + broker + " is already " + (stopped ? "stopped" : "running"));
            return;
        }
        switch (verb) {
            case "stop" -> kafka.stop(broker);
            case "kill" -> kafka.kill(broker);
            default -> kafka.start(broker);
        }
        shell.out().println("broker " + broker + (verb.equals("stop") ? " stopped" : " " + verb + "ed"));
    }

    private void printStatus() {
        Table table = new Table("BROKER", "ADDRESS", "STATE", "PID", "LOG");
        for (int broker : kafka.brokers()) {
            Sandbox.State state = kafka.state(broker);
            boolean running = state == Sandbox.State.RUNNING;
            table.add(
                    running ? null : Style.BAD,
                    broker,
                    kafka.address(broker),
                    state.name().toLowerCase(Locale.ROOT),
                    running ? kafka.pid(broker) : "-",
                    kafka.logFile(broker));
        }
        table.print(shell.out());
    }
}
