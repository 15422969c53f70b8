package dev.waybill.internal.net.sasl;

import static org.apache.kafka.common.config.SaslConfigs.SASL_KERBEROS_KINIT_CMD;
import static org.apache.kafka.common.config.SaslConfigs.SASL_KERBEROS_MIN_TIME_BEFORE_RELOGIN;
import static org.apache.kafka.common.config.SaslConfigs.SASL_KERBEROS_TICKET_RENEW_JITTER;
import static org.apache.kafka.common.config.SaslConfigs.SASL_KERBEROS_TICKET_RENEW_WINDOW_FACTOR;
import static org.apache.kafka.common.config.SaslConfigs.SASL_LOGIN_REFRESH_BUFFER_SECONDS;
import static org.apache.kafka.common.config.SaslConfigs.SASL_LOGIN_REFRESH_MIN_PERIOD_SECONDS;
import static org.apache.kafka.common.config.SaslConfigs.SASL_LOGIN_REFRESH_WINDOW_FACTOR;
import static org.apache.kafka.common.config.SaslConfigs.SASL_LOGIN_REFRESH_WINDOW_JITTER;
import static org.apache.kafka.common.config.SaslConfigs.SASL_LOGIN_RETRY_BACKOFF_MAX_MS;
import static org.apache.kafka.common.config.SaslConfigs.SASL_LOGIN_RETRY_BACKOFF_MS;

import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** When credentials that expire, OAuth tokens and Kerberos tickets, are due to be fetched again. */
final class Renewal {
    private static final Logger LOG = LoggerFactory.getLogger(Renewal.class);

    /** A source that keeps giving the same expired credential is not asked in a tight loop. */
    private static final long SHORTEST_DELAY_MS = 500;

    private final AbstractConfig config;
    private final boolean usesTicketCache;

    Renewal(AbstractConfig config, Jaas jaas) {
        this.config = config;
        usesTicketCache = Boolean.parseBoolean(jaas.option("useTicketCache"));
    }

    /**
     * The milliseconds until these credentials should be replaced, or nothing if they do not expire.
     *
     * @param random from 0 to 1, to keep producers that started together from refreshing together
     */
    Optional<Long> delayMs(Subject subject, long nowMs, double random) {
        return SubjectCallbacks.token(subject)
                .map(token -> dueMs(token, nowMs, random))
                .or(() -> ticketGrantingTicket(subject).map(ticket -> dueMs(ticket, nowMs, random)))
                .map(dueMs -> Math.max(SHORTEST_DELAY_MS, dueMs - nowMs));
    }

    long retryDelayMs(int failures) {
        double doubled = Math.scalb((double) Math.max(1, config.getLong(SASL_LOGIN_RETRY_BACKOFF_MS)), failures - 1);
        return (long) Math.min(doubled, (double) Math.max(1, config.getLong(SASL_LOGIN_RETRY_BACKOFF_MAX_MS)));
    }

    /** A login only reads a ticket cache, so the ticket in it must be renewed first. */
    void prepare() throws InterruptedException {
        if (!usesTicketCache) {
            return;
        }
        String command = config.getString(SASL_KERBEROS_KINIT_CMD);
        try {
            Process kinit = new ProcessBuilder(command, "-R")
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                if (!kinit.waitFor(1, TimeUnit.MINUTES) || kinit.exitValue() != 0) {
                    LOG.warn("{} -R did not renew the Kerberos ticket; run kinit before it expires", command);
                }
            } finally {
                kinit.destroy();
            }
        } catch (IOException e) {
            LOG.warn("Cannot renew the Kerberos ticket: check {}", SASL_KERBEROS_KINIT_CMD, e);
        }
    }

    private long dueMs(OAuthBearerToken token, long nowMs, double random) {
        double share = config.getDouble(SASL_LOGIN_REFRESH_WINDOW_FACTOR)
                + random * config.getDouble(SASL_LOGIN_REFRESH_WINDOW_JITTER);
        long earliestMs = nowMs + 1000L * config.getShort(SASL_LOGIN_REFRESH_MIN_PERIOD_SECONDS);
        long latestMs = token.lifetimeMs() - 1000L * config.getShort(SASL_LOGIN_REFRESH_BUFFER_SECONDS);
        if (earliestMs > latestMs) {
            // The token is too short-lived for both margins.
            return between(nowMs, token.lifetimeMs(), share);
        }
        long startMs = Objects.requireNonNullElse(token.startTimeMs(), nowMs);
        return Math.max(earliestMs, Math.min(latestMs, between(startMs, token.lifetimeMs(), share)));
    }

    private long dueMs(KerberosTicket ticket, long nowMs, double random) {
        double share = config.getDouble(SASL_KERBEROS_TICKET_RENEW_WINDOW_FACTOR)
                + random * config.getDouble(SASL_KERBEROS_TICKET_RENEW_JITTER);
        long endMs = ticket.getEndTime().toInstant().toEpochMilli();
        long dueMs = between(ticket.getStartTime().toInstant().toEpochMilli(), endMs, share);
        long earliestMs = nowMs + config.getLong(SASL_KERBEROS_MIN_TIME_BEFORE_RELOGIN);
        // The minimum interval gives way only where it would let a good ticket lapse.
        return dueMs > nowMs && earliestMs >= endMs ? dueMs : Math.max(dueMs, earliestMs);
    }

    private static long between(long startMs, long endMs, double share) {
        return startMs + (long) ((endMs - startMs) * Math.min(1, share));
    }

    private static Optional<KerberosTicket> ticketGrantingTicket(Subject subject) {
        return subject.getPrivateCredentials(KerberosTicket.class).stream()
                .filter(ticket -> ticket.getServer().getName().startsWith("krbtgt/"))
                .findFirst();
    }
}
