package dev.waybill.internal.net.sasl;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With Kafka's default settings, at time zero. */
class RenewalTest {
    private record Token(String value, Set<String> scope, String principalName, Long startTimeMs, long lifetimeMs)
            implements OAuthBearerToken {}

    private final Renewal renewal = new Renewal(
            new AbstractConfig(new ConfigDef().withClientSaslSupport(), Map.of(), false),
            Jaas.of(new Password("a.Module required;")));

    @ParameterizedTest
    @CsvSource(textBlock = """
            # start, end (s), random, delay (ms)
                0, 10000, 0, 8000000
                 , 10000, 0, 8000000
                0, 10000, 0.5, 8250000
            # 300 s before the end at the latest
                0,  1000, 0,  700000
            # 60 s from now at the earliest
            -9000,  1000, 0,   60000
            # too short for those margins
                0,   100, 0,   80000
            # already expired
             -100,   -10, 0,     500
            """)
    void aTokenIsRefreshedInItsWindow(Long startS, long endS, double random, long delayMs) {
        Token token = new Token("t", Set.of(), "p", startS == null ? null : 1000 * startS, 1000 * endS);

        assertThat(renewal.delayMs(holding(token), 0, random)).contains(delayMs);
    }

    @ParameterizedTest
    @CsvSource({"0, 1000, 800000", "-900, 100, 60000", "0, 10, 8000", "-100, 10, 60000"})
    void aTicketIsRenewedInItsWindow(long startS, long endS, long delayMs) {
        KerberosPrincipal kdc = new KerberosPrincipal("krbtgt/TEST@TEST");
        Date start = Date.from(Instant.ofEpochSecond(startS));
        Date end = Date.from(Instant.ofEpochSecond(endS));
        KerberosTicket ticket =
                new KerberosTicket(new byte[1], kdc, kdc, new byte[16], 17, null, start, start, end, null, null);

        assertThat(renewal.delayMs(holding(ticket), 0, 0)).contains(delayMs);
    }

    @Test
    void aPasswordIsNeverRefreshed() {
        assertThat(renewal.delayMs(holding("password"), 0, 0)).isEmpty();
    }

    @Test
    void retriesBackOffUpToTheirLimit() {
        assertThat(IntStream.of(1, 2, 3, 8, 100_000).mapToLong(renewal::retryDelayMs))
                .containsExactly(100L, 200L, 400L, 10_000L, 10_000L);
    }

    private static Subject holding(Object credential) {
        return new Subject(true, Set.of(), Set.of(), Set.of(credential));
    }
}
