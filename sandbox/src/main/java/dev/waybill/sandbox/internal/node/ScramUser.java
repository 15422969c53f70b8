package dev.waybill.sandbox.internal.node;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A user to create when the cluster is formatted. */
public record ScramUser(String name, String password) {
    private static final int ITERATIONS = 4096;
    private static final SecureRandom RANDOM = new SecureRandom();

    List<String> formatArguments() {
        return List.of("--add-scram", credential(256), "--add-scram", credential(512));
    }

    /** Salted here, because the storage tool's syntax cannot carry every password. */
    private String credential(int bits) {
        byte[] salt = new byte[16];
        RANDOM.nextBytes(salt);
        try {
            byte[] salted = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA" + bits)
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, ITERATIONS, bits))
                    .getEncoded();
            Base64.Encoder base64 = Base64.getEncoder();
            return "SCRAM-SHA-" + bits + "=[name=\"" + name + "\",iterations=" + ITERATIONS + ",salt=\""
                    + base64.encodeToString(salt) + "\",saltedpassword=\"" + base64.encodeToString(salted) + "\"]";
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot derive SCRAM credentials", e);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
