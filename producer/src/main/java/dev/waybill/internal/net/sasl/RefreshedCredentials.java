package dev.waybill.internal.net.sasl;

import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import javax.security.auth.Subject;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A JAAS login that is repeated, on a thread of its own, before its token or ticket expires. Each login fills a new
 * subject, so an authentication never sees one half refreshed, and a failed refresh leaves the old one in place.
 */
final class RefreshedCredentials implements Credentials {
    private static final Logger LOG = LoggerFactory.getLogger(RefreshedCredentials.class);
    private static final long CLOSE_WAIT_MS = 50;

    private final Jaas jaas;
    private final CallbackHandler handler;
    private final Renewal renewal;
    private final String serviceName;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final @Nullable Thread refresher;
    private volatile LoginContext current;

    /** Logged out one refresh late, because an authentication may still be using it. */
    private @Nullable LoginContext previous;

    RefreshedCredentials(Jaas jaas, CallbackHandler handler, Renewal renewal, String serviceName, String threadName)
            throws LoginException {
        this.jaas = jaas;
        this.handler = handler;
        this.renewal = renewal;
        this.serviceName = serviceName;
        current = logIn();
        refresher = nextDelayMs().isPresent() ? new Thread(this::keepFresh, threadName) : null;
        if (refresher != null) {
            refresher.setDaemon(true);
            refresher.start();
        }
    }

    @Override
    public Subject subject() {
        return current.getSubject();
    }

    @Override
    public String serviceName() {
        return serviceName;
    }

    @Override
    public void close() {
        closed.countDown();
        if (refresher == null) {
            logOut(current);
            return;
        }
        refresher.interrupt();
        try {
            refresher.join(CLOSE_WAIT_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void keepFresh() {
        try {
            Optional<Long> delayMs = nextDelayMs();
            int failures = 0;
            while (!closed.await(delayMs.orElse(Long.MAX_VALUE), TimeUnit.MILLISECONDS)) {
                failures = refresh() ? 0 : failures + 1;
                delayMs = failures == 0 ? nextDelayMs() : Optional.of(renewal.retryDelayMs(failures));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            logOut(previous);
            logOut(current);
        }
    }

    private boolean refresh() throws InterruptedException {
        try {
            renewal.prepare();
            LoginContext fresh = logIn();
            logOut(previous);
            previous = current;
            current = fresh;
            return true;
        } catch (LoginException | RuntimeException e) {
            if (closed.getCount() > 0) {
                LOG.warn("Could not refresh the SASL credentials; the old ones stay in use while it is retried", e);
            }
            return false;
        }
    }

    private Optional<Long> nextDelayMs() {
        return renewal.delayMs(
                subject(),
                System.currentTimeMillis(),
                ThreadLocalRandom.current().nextDouble());
    }

    private LoginContext logIn() throws LoginException {
        LoginContext context = new LoginContext(Jaas.CONTEXT, new Subject(), handler, jaas);
        context.login();
        return context;
    }

    private static void logOut(@Nullable LoginContext context) {
        try {
            if (context != null) {
                context.logout();
            }
        } catch (LoginException e) {
            LOG.debug("Could not log out", e);
        }
    }
}
