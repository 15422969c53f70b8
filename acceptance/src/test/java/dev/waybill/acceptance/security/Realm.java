package dev.waybill.acceptance.security;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/** A Kerberos realm on a real KDC, Apache Kerby, with a principal for the broker and one for Alice. */
final class Realm implements AutoCloseable {
    static final String ALICE = "alice@EXAMPLE.COM";

    private final SimpleKdcServer kdc = new SimpleKdcServer();
    private final Path directory;
    private final String brokerPrincipal;

    Realm(Path parent) throws KrbException, IOException {
        directory = Files.createDirectory(parent.resolve("kerberos"));
        InetAddress loopback = InetAddress.getAllByName("127.0.0.1")[0];
        brokerPrincipal = "kafka/" + loopback.getHostName() + "@EXAMPLE.COM";
        try (ServerSocket free = new ServerSocket(0, 1, loopback)) {
            kdc.setKdcTcpPort(free.getLocalPort());
        }
        kdc.setKdcHost(loopback.getHostAddress());
        kdc.setAllowUdp(false);
        kdc.setWorkDir(directory.toFile());
        // This also writes krb5.conf, and points this JVM at it.
        kdc.init();
        kdc.start();
        kdc.createAndExportPrincipals(keyTab().toFile(), brokerPrincipal, ALICE);
    }

    Path configuration() {
        return directory.resolve("krb5.conf");
    }

    String brokerJaas() {
        return "com.sun.security.auth.module.Krb5LoginModule required storeKey=true isInitiator=false "
                + keyTabOptions(brokerPrincipal) + ";";
    }

    String keyTabOptions(String principal) {
        return "refreshKrb5Config=true useKeyTab=true keyTab=\"%s\" principal=\"%s\"".formatted(keyTab(), principal);
    }

    /** Does what {@code kinit} does for Alice. */
    void fillTicketCache(Path cache) throws KrbException {
        var client = kdc.getKrbClient();
        client.storeTicket(client.requestTgt(ALICE, keyTab().toFile()), cache.toFile());
    }

    private Path keyTab() {
        return directory.resolve("all.keytab");
    }

    @Override
    public void close() throws KrbException {
        kdc.stop();
    }
}
