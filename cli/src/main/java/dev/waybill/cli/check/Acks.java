package dev.waybill.cli.check;

/** The producer's {@code acks} setting. */
enum Acks {
    NONE("0"),
    LEADER("1"),
    ALL("all");

    private final String setting;

    Acks(String setting) {
        this.setting = setting;
    }

    static Acks of(String setting) {
        return switch (setting) {
            case "0" -> NONE;
            case "1" -> LEADER;
            default -> ALL;
        };
    }

    String setting() {
        return setting;
    }
}
