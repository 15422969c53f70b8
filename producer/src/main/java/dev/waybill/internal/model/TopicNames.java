package dev.waybill.internal.model;

/** Which names Kafka allows a topic. */
public final class TopicNames {
    public static final String RULE = "a name has 1 to 249 letters, digits, '.', '_' and '-', and is not '.' or '..'";

    private static final int LONGEST = 249;

    private TopicNames() {}

    public static boolean isLegal(String name) {
        boolean legal = !name.isEmpty() && name.length() <= LONGEST && !name.equals(".") && !name.equals("..");
        for (int i = 0; legal && i < name.length(); i++) {
            char c = name.charAt(i);
            legal = (c < 128 && Character.isLetterOrDigit(c)) || c == '.' || c == '_' || c == '-';
        }
        return legal;
    }
}
