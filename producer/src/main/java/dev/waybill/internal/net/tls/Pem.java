package dev.waybill.internal.net.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** Reads certificates and PKCS#8 keys from PEM text, whose line breaks may have become spaces in a properties file. */
final class Pem {
    private Pem() {}

    static List<Certificate> certificates(String text) throws GeneralSecurityException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<Certificate> certificates = new ArrayList<>();
        for (byte[] block : blocks(text, "(?:X509 |TRUSTED )?CERTIFICATE")) {
            certificates.add(factory.generateCertificate(new ByteArrayInputStream(block)));
        }
        if (certificates.isEmpty()) {
            throw new CertificateException("it holds no PEM certificate (BEGIN CERTIFICATE)");
        }
        return certificates;
    }

    /** Reads the one key in {@code text}, which belongs to {@code certificate}. */
    static PrivateKey privateKey(String text, Certificate certificate, char @Nullable [] password)
            throws GeneralSecurityException, IOException {
        List<byte[]> plain = blocks(text, "PRIVATE KEY");
        List<byte[]> encrypted = blocks(text, "ENCRYPTED PRIVATE KEY");
        int count = plain.size() + encrypted.size();
        if (count == 0 && text.contains(" PRIVATE KEY-")) {
            throw new KeyException("its key is not in PKCS#8 form: convert it with openssl pkcs8 -topk8");
        } else if (count != 1) {
            throw new KeyException("it must hold one PEM private key, and holds " + count);
        }
        PKCS8EncodedKeySpec key =
                encrypted.isEmpty() ? new PKCS8EncodedKeySpec(plain.get(0)) : decrypt(encrypted.get(0), password);
        return KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm()).generatePrivate(key);
    }

    private static PKCS8EncodedKeySpec decrypt(byte[] block, char @Nullable [] password)
            throws GeneralSecurityException, IOException {
        if (password == null) {
            throw new KeyException("its key is encrypted: set ssl.key.password");
        }
        EncryptedPrivateKeyInfo info = new EncryptedPrivateKeyInfo(block);
        AlgorithmParameters parameters = info.getAlgParameters();
        // For PBES2, OpenSSL's default, Java 17 gives the cipher's name only as the text of its parameters.
        String scheme = info.getAlgName().equals("PBES2") ? parameters.toString() : info.getAlgName();
        Cipher cipher = Cipher.getInstance(scheme);
        cipher.init(
                Cipher.DECRYPT_MODE,
                SecretKeyFactory.getInstance(scheme).generateSecret(new PBEKeySpec(password)),
                parameters);
        try {
            return info.getKeySpec(cipher);
        } catch (GeneralSecurityException e) {
            throw new KeyException("ssl.key.password does not decrypt its key", e);
        }
    }

    private static List<byte[]> blocks(String text, String label) {
        return Pattern.compile("-+BEGIN " + label + "-+([^-]*)-+END " + label + "-+")
                .matcher(text)
                .results()
                .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                .toList();
    }
}
