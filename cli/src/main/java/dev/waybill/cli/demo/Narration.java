package dev.waybill.cli.demo;

import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Style;

/** The kinds of line in which a demo tells what happens. */
record Narration(Output out) {
    void step(String title) {
        out.println("");
        out.println(Style.STRONG, title);
    }

    void act(String what) {
        out.println(Style.WARNING, "   ...       " + what);
    }

    void show(String who, String what) {
        out.println("   %-9s %s".formatted(who, what));
    }
}
