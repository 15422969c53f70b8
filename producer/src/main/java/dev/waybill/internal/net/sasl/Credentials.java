package dev.waybill.internal.net.sasl;

import javax.security.auth.Subject;
import org.apache.kafka.common.security.auth.Login;

/** A completed login, whose credentials stay fresh until it is closed. Safe from any thread. */
interface Credentials {
    /** The current credentials. Ask again for each authentication. */
    Subject subject();

    /** The broker's name in Kerberos, which other mechanisms ignore. */
    String serviceName();

    void close();

    /** The credentials of the user's own {@code sasl.login.class}, which sees to their refresh itself. */
    record Custom(Login login) implements Credentials {
        @Override
        public Subject subject() {
            return login.subject();
        }

        @Override
        public String serviceName() {
            return login.serviceName();
        }

        @Override
        public void close() {
            login.close();
        }
    }
}
