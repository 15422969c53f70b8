package dev.waybill.acceptance.chaos;

import dev.waybill.acceptance.support.Stopwatch;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Sandbox;
import dev.waybill.sandbox.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Harms one broker at a time, in an order drawn from a seed, and lets the cluster heal in between. */
final class FaultSchedule {
    /** Every round injects each of these once. */
    private enum Kind {
        KILL,
        PAUSE,
        ROLLING_RESTART,
        CUT,
        REFUSE,
        LOSE_REPLIES,
        DELAY_REQUESTS
    }

    private final Sandbox kafka;
    private final String topic;
    private final Random random;
    private final Map<Kind, Integer> injected = new EnumMap<>(Kind.class);

    /** The cluster counts as healed when all of this topic's replicas are in sync. */
    FaultSchedule(Sandbox kafka, String topic, long seed) {
        this.kafka = kafka;
        this.topic = topic;
        this.random = new Random(seed);
    }

    /** Plays whole rounds until the time is up, and at least one. */
    void run(Duration duration) throws InterruptedException {
        Stopwatch watch = Stopwatch.start();
        do {
            List<Kind> round = new ArrayList<>(List.of(Kind.values()));
            Collections.shuffle(round, random);
            for (Kind kind : round) {
                int broker = kafka.leader(topic, random.nextInt(3));
                System.out.println("chaos: " + kind + " of broker " + broker + " at " + watch.elapsedMs() + " ms");
                inject(kind, broker);
                injected.merge(kind, 1, Integer::sum);
                kafka.awaitInSync(topic, 3);
            }
        } while (watch.elapsedMs() < duration.toMillis());
    }

    @Override
    public String toString() {
        return injected.toString();
    }

    private void inject(Kind kind, int broker) throws InterruptedException {
        Traffic traffic = kafka.proxy().broker(broker);
        switch (kind) {
            case KILL -> {
                kafka.kill(broker);
                kafka.start(broker);
            }
            case PAUSE -> {
                // Long enough, as a rule, for the broker to lose its partitions and wake believing that it has them.
                kafka.pause(broker);
                letRun(3500, 6000);
                kafka.resume(broker);
            }
            case ROLLING_RESTART -> restartEach();
            case CUT -> {
                for (int i = 0; i < 5; i++) {
                    kafka.proxy().cut();
                    letRun(20, 300);
                }
            }
            case REFUSE -> keepUp(traffic.refuse(), 500, 2500);
            case LOSE_REPLIES -> keepUp(traffic.dropReply(), 300, 1000);
            case DELAY_REQUESTS -> {
                // Outlasts the short timeouts, so these arrive from closed connections and after their retries.
                Fault endings = kafka.proxy().api(Api.END_TXN).once().holdRequest();
                keepUp(traffic.api(Api.PRODUCE).times(4).holdRequest(), 1500, 3000);
                endings.releaseAndAwaitReplies();
            }
        }
    }

    private void restartEach() {
        for (int broker : kafka.brokers()) {
            kafka.stop(broker);
            kafka.start(broker);
            kafka.awaitInSync(topic, 3);
        }
    }

    private void keepUp(Fault fault, int leastMs, int mostMs) throws InterruptedException {
        try (fault) {
            letRun(leastMs, mostMs);
            fault.releaseAndAwaitReplies();
        }
    }

    /** How long a fault lasts is part of the schedule, not a wait for something to happen. */
    private void letRun(int leastMs, int mostMs) throws InterruptedException {
        Thread.sleep(random.nextInt(leastMs, mostMs));
    }
}
