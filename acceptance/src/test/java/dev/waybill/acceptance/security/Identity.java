package dev.waybill.acceptance.security;

import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** A key with its certificate, in each of the forms that users keep them in. */
record Identity(KeyPair keys, X509Certificate certificate) {
    static final String STORE_PASSWORD = Secrets.of("store");
    static final String KEY_PASSWORD = Secrets.of("key");

    static Identity authority(String name) throws Exception {
        return make(null, name, "EC", Duration.ofDays(2), null);
    }

    Identity issueClient(String algorithm) throws Exception {
        return make(this, "client", algorithm, Duration.ofDays(1), null);
    }

    /** A negative {@code life} gives a certificate that has expired. */
    Identity issue(GeneralName host, Duration life) throws Exception {
        return make(this, "broker", "EC", life, host);
    }

    String certificatePem() throws IOException {
        return pem(certificate);
    }

    String keyPem() throws IOException {
        return pem(new JcaPKCS8Generator(keys.getPrivate(), null));
    }

    /** The key in OpenSSL's "traditional" form, which is not PKCS#8. */
    String traditionalKeyPem() throws IOException {
        return pem(keys.getPrivate());
    }

    String encryptedKeyPem(ASN1ObjectIdentifier cipher) throws IOException, OperatorCreationException {
        return pem(new JcaPKCS8Generator(
                keys.getPrivate(),
                new JceOpenSSLPKCS8EncryptorBuilder(cipher)
                        .setPRF(new AlgorithmIdentifier(PKCSObjectIdentifiers.id_hmacWithSHA256, DERNull.INSTANCE))
                        .setProvider(new BouncyCastleProvider())
                        .setPassword(KEY_PASSWORD.toCharArray())
                        .build()));
    }

    String writeKeyStore(String type, Path file) throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore(type);
        store.setKeyEntry("key", keys.getPrivate(), KEY_PASSWORD.toCharArray(), new Certificate[] {certificate});
        return write(store, file);
    }

    String writeTrustStore(String type, Path file) throws GeneralSecurityException, IOException {
        return write(asTrustStore(type), file);
    }

    KeyStore asTrustStore(String type) throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore(type);
        store.setCertificateEntry("authority", certificate);
        return store;
    }

    private static Identity make(
            @Nullable Identity issuer, String name, String algorithm, Duration life, @Nullable GeneralName host)
            throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
        KeyPair keys = generator.generateKeyPair();
        X500Principal subject = new X500Principal("CN=" + name);
        X509v3CertificateBuilder builder = new JcaX509v3CertificateBuilder(
                issuer == null ? subject : issuer.certificate.getSubjectX500Principal(),
                new BigInteger(64, new SecureRandom()),
                Date.from(Instant.now().minus(Duration.ofDays(3))),
                Date.from(Instant.now().plus(life)),
                subject,
                keys.getPublic());
        builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(issuer == null));
        if (host != null) {
            builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(host));
        }
        var signer = new JcaContentSignerBuilder("SHA256withECDSA")
                .build((issuer == null ? keys : issuer.keys).getPrivate());
        return new Identity(keys, new JcaX509CertificateConverter().getCertificate(builder.build(signer)));
    }

    private static KeyStore emptyStore(String type) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(type);
        store.load(null, null);
        return store;
    }

    private static String write(KeyStore store, Path file) throws GeneralSecurityException, IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, STORE_PASSWORD.toCharArray());
        }
        return file.toString();
    }

    private static String pem(Object object) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            writer.writeObject(object);
        }
        return text.toString();
    }
}
