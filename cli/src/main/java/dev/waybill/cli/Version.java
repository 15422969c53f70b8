package dev.waybill.cli;

import java.util.Objects;

/** The release that is running. */
final class Version {
    private Version() {}

    static String current() {
        String fromManifest = Version.class.getPackage().getImplementationVersion();
        return Objects.requireNonNullElse(fromManifest, "(not packaged)");
    }
}
