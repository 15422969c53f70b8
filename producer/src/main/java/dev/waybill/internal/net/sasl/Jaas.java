package dev.waybill.internal.net.sasl;

import static org.apache.kafka.common.config.SaslConfigs.SASL_JAAS_CONFIG;

import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.Configuration;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** The login modules of a producer: the one in {@code sasl.jaas.config}, or else the JVM's {@code KafkaClient} entry. */
final class Jaas extends Configuration {
    static final String CONTEXT = "KafkaClient";

    private static final String ALLOWED = "org.apache.kafka.allowed.login.modules";
    private static final String DISALLOWED = "org.apache.kafka.disallowed.login.modules";

    /** These can be made to load code from a server that the configuration names. */
    private static final String UNSAFE =
            "com.sun.security.auth.module.JndiLoginModule,com.sun.security.auth.module.LdapLoginModule";

    private final List<AppConfigurationEntry> entries;

    private Jaas(List<AppConfigurationEntry> entries) {
        this.entries = entries;
        entries.forEach(entry -> checkAllowed(entry.getLoginModuleName()));
    }

    static Jaas of(@Nullable Password text) {
        if (text != null) {
            return new Jaas(List.of(parse(text.value())));
        }
        AppConfigurationEntry[] entries = fromJvm();
        if (entries == null) {
            throw new ConfigException("A SASL security.protocol needs credentials: set " + SASL_JAAS_CONFIG
                    + ", or give the JVM a " + CONTEXT + " entry through java.security.auth.login.config");
        }
        return new Jaas(List.of(entries));
    }

    List<AppConfigurationEntry> entries() {
        return entries;
    }

    /** The value of an option in the first module that has it. */
    @Nullable
    String option(String name) {
        return entries.stream()
                .filter(entry -> entry.getOptions().get(name) != null)
                .map(entry -> String.valueOf(entry.getOptions().get(name)))
                .findFirst()
                .orElse(null);
    }

    @Override
    public AppConfigurationEntry @Nullable [] getAppConfigurationEntry(String name) {
        return CONTEXT.equals(name) ? entries.toArray(AppConfigurationEntry[]::new) : null;
    }

    private static AppConfigurationEntry @Nullable [] fromJvm() {
        try {
            return Configuration.getConfiguration().getAppConfigurationEntry(CONTEXT);
        } catch (SecurityException e) {
            // Dropped on purpose: the JDK quotes the word at which it stopped, which may be part of a password.
            throw new ConfigException("The JAAS file of java.security.auth.login.config is missing or malformed");
        }
    }

    private static void checkAllowed(String module) {
        String allowed = System.getProperty(ALLOWED);
        if (allowed != null ? !lists(allowed, module) : lists(System.getProperty(DISALLOWED, UNSAFE), module)) {
            throw new ConfigException("The login module " + module
                    + " is not allowed. To allow it, list it in the system property " + ALLOWED);
        }
    }

    private static boolean lists(String names, String module) {
        return Arrays.stream(names.split(",", -1)).anyMatch(name -> name.strip().equals(module.strip()));
    }

    /** A misplaced quote can turn any word into part of a password, so no complaint repeats any. */
    private static AppConfigurationEntry parse(String text) {
        StreamTokenizer words = tokenizer(text);
        String module = word(words, "it must start with the class of a login module");
        LoginModuleControlFlag flag = flag(word(words, "the login module must be followed by a flag"));
        Map<String, String> options = new HashMap<>();
        for (int number = 1; next(words) != ';'; number++) {
            if (words.ttype == StreamTokenizer.TT_EOF) {
                throw malformed("it must end with a semicolon, outside any quotes");
            }
            words.pushBack();
            String complaint = "option " + number + " is not name=\"value\" (escape quotes and backslashes in values)";
            String name = word(words, complaint);
            if (next(words) != '=') {
                throw malformed(complaint);
            }
            options.put(name, word(words, complaint));
        }
        if (next(words) != StreamTokenizer.TT_EOF) {
            throw malformed("it must hold one login module, and nothing after the semicolon");
        }
        return new AppConfigurationEntry(module, flag, options);
    }

    private static StreamTokenizer tokenizer(String text) {
        StreamTokenizer words = new StreamTokenizer(new StringReader(text));
        words.slashSlashComments(true);
        words.slashStarComments(true);
        for (char c : "0123456789.-_$*".toCharArray()) {
            words.ordinaryChar(c);
            words.wordChars(c, c);
        }
        return words;
    }

    private static LoginModuleControlFlag flag(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "required" -> LoginModuleControlFlag.REQUIRED;
            case "requisite" -> LoginModuleControlFlag.REQUISITE;
            case "sufficient" -> LoginModuleControlFlag.SUFFICIENT;
            case "optional" -> LoginModuleControlFlag.OPTIONAL;
            default -> throw malformed("the login module must be followed by a flag, such as required");
        };
    }

    private static String word(StreamTokenizer words, String complaint) {
        next(words);
        if (words.sval == null) {
            throw malformed(complaint);
        }
        return words.sval;
    }

    private static int next(StreamTokenizer words) {
        try {
            return words.nextToken();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ConfigException malformed(String complaint) {
        return new ConfigException(SASL_JAAS_CONFIG + " is malformed: " + complaint
                + ". Its form is: a.LoginModule required name=\"value\" ...;");
    }
}
