package dev.waybill.internal.net.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** The key store or the trust store, as the {@code ssl.keystore.*} or {@code ssl.truststore.*} settings describe it. */
final class Store {
    private static final String KEYS = "ssl.keystore";
    private static final String TRUST = "ssl.truststore";

    private final String prefix;
    private final String type;
    private final @Nullable Path file;
    private final char @Nullable [] password;
    private final char @Nullable [] keyPassword;
    private final @Nullable String inline;
    private final String inlineSettings;

    /** The file as last read, whether or not it could be used. */
    private byte @Nullable [] content;

    private Store(AbstractConfig config, String prefix, @Nullable String inline, String inlineSettings) {
        this.prefix = prefix;
        this.inline = inline;
        this.inlineSettings = inlineSettings;
        String location = config.getString(prefix + ".location");
        type = config.getString(prefix + ".type");
        file = location == null || location.isEmpty() ? null : Path.of(location);
        password = chars(config.getPassword(prefix + ".password"));
        keyPassword = chars(config.getPassword("ssl.key.password"));
        checkSettings();
    }

    static Store ofKeys(AbstractConfig config) {
        Password key = config.getPassword(KEYS + ".key");
        Password chain = config.getPassword(KEYS + ".certificate.chain");
        String settings = KEYS + ".key and " + KEYS + ".certificate.chain";
        if ((key == null) != (chain == null)) {
            throw new ConfigException(settings + " must be set together");
        }
        return new Store(config, KEYS, key == null ? null : key.value() + "\n" + chain.value(), settings);
    }

    static Store ofTrust(AbstractConfig config) {
        String setting = TRUST + ".certificates";
        Password certificates = config.getPassword(setting);
        return new Store(config, TRUST, certificates == null ? null : certificates.value(), setting);
    }

    private void checkSettings() {
        if (inline != null && !isPem()) {
            throw new ConfigException("With " + inlineSettings + ", set " + prefix + ".type=PEM");
        } else if (inline != null && file != null) {
            throw new ConfigException("Set either " + prefix + ".location or " + inlineSettings + ", not both");
        } else if (password != null && isPem()) {
            throw new ConfigException("PEM has no store password: remove " + prefix
                    + ".password (an encrypted key takes ssl.key.password)");
        } else if (password != null && file == null) {
            throw new ConfigException(prefix + ".password is set, but " + prefix + ".location is not");
        } else if (password == null && file != null && !isPem() && prefix.equals(KEYS)) {
            throw new ConfigException(
                    KEYS + ".location needs " + KEYS + ".password, or " + KEYS + ".type=PEM for a PEM file");
        }
    }

    /** Reads the file again, and returns true if it has changed. Content is compared, since timestamps are coarse. */
    boolean reread() {
        if (file == null) {
            return false;
        }
        try {
            byte[] before = content;
            content = Files.readAllBytes(file);
            return !Arrays.equals(before, content);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Parses what {@link #reread} found, or the inline text. Returns null if no store is configured. */
    @Nullable
    KeyStore load() {
        try {
            if (inline != null) {
                return fromPem(inline);
            } else if (content == null) {
                return null;
            }
            return isPem() ? fromPem(new String(content, ISO_8859_1)) : fromBinary(content);
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw failure(e);
        }
    }

    /** What protects the private keys of the store that {@link #load} returns. */
    char @Nullable [] keyPassword() {
        if (isPem()) {
            return new char[0];
        }
        return keyPassword != null ? keyPassword : password;
    }

    private KeyStore fromBinary(byte[] bytes) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(type);
        try {
            store.load(new ByteArrayInputStream(bytes), password);
        } catch (IOException e) {
            throw new KeyStoreException(
                    e.getCause() instanceof UnrecoverableKeyException
                            ? prefix + ".password is wrong"
                            : "it is not a " + type + " store: check " + prefix + ".type (JKS, PKCS12 or PEM)",
                    e);
        }
        if (store.size() == 0 && prefix.equals(TRUST)) {
            throw new KeyStoreException(
                    "it shows no certificate" + (password == null ? ": set " + TRUST + ".password" : ""));
        }
        return store;
    }

    private KeyStore fromPem(String text) throws GeneralSecurityException, IOException {
        List<Certificate> certificates = Pem.certificates(text);
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        if (prefix.equals(KEYS)) {
            store.setKeyEntry(
                    "key",
                    Pem.privateKey(text, certificates.get(0), keyPassword),
                    keyPassword(),
                    certificates.toArray(Certificate[]::new));
        } else {
            for (Certificate certificate : certificates) {
                store.setCertificateEntry("trusted-" + store.size(), certificate);
            }
        }
        return store;
    }

    private ConfigException failure(Exception cause) {
        String source = file == null ? inlineSettings : prefix + ".location " + file;
        String reason = cause instanceof NoSuchFileException ? "there is no such file" : cause.getMessage();
        ConfigException failure = new ConfigException("Cannot load " + source + ": " + reason);
        failure.initCause(cause);
        return failure;
    }

    private boolean isPem() {
        return type.equalsIgnoreCase("PEM");
    }

    private static char @Nullable [] chars(@Nullable Password password) {
        return password == null ? null : password.value().toCharArray();
    }
}
