/*
 * Runs librdkafka as a client. It takes the arguments and commands that Driver.java describes, and its loops mirror
 * those of ProducerClient.java.
 */
#define _POSIX_C_SOURCE 200809L

#include <arpa/inet.h>
#include <inttypes.h>
#include <librdkafka/rdkafka.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { OLDEST_LIBRDKAFKA = 0x020e0100 /* 2.14.1 */ };
enum { BURST = 64, STEADY_INTERVAL_NS = 50000, SECOND_NS = 1000000000, POLL_MS = 10 };

typedef struct {
    uint32_t count, size;
    char *bytes;
} Items;

typedef struct {
    pthread_t thread;
    uint32_t key, value;
    int64_t sent;
} Sender;

static rd_kafka_t *producer;
static rd_kafka_topic_t *topic;
static Items keys, values;
static int threads;

static atomic_bool running;
static atomic_int_fast64_t written, failed;

/* Timed runs have one sending thread, and one thread at a time that serves delivery reports. */
static int64_t *latencies_ns;
static size_t latency_count, latency_capacity;

static void require(bool holds, const char *problem) {
    if (!holds) {
        fprintf(stderr, "librdkafka-driver: %s\n", problem);
        exit(1);
    }
}

static int64_t clock_ns(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * SECOND_NS + time.tv_nsec;
}

static int64_t now_ns(void) { return clock_ns(CLOCK_MONOTONIC); }

static void sleep_until(int64_t due_ns) {
    for (int64_t early_ns; (early_ns = due_ns - now_ns()) > 0;) {
        nanosleep(&(struct timespec){early_ns / SECOND_NS, early_ns % SECOND_NS}, NULL);
    }
}

static void record_latency(int64_t latency_ns) {
    if (latency_count == latency_capacity) {
        latency_capacity = 2 * latency_capacity + 65536;
        latencies_ns = realloc(latencies_ns, latency_capacity * sizeof *latencies_ns);
        require(latencies_ns, "out of memory");
    }
    latencies_ns[latency_count++] = latency_ns;
}

/* A record's private pointer holds the time at which it was due, or 0 if it is not timed. */
static void on_delivery(rd_kafka_t *client, const rd_kafka_message_t *record, void *context) {
    (void)client, (void)context;
    if (record->_private) {
        record_latency(now_ns() - (intptr_t)record->_private);
    }
    if (!record->err) {
        written++;
    } else if (failed++ == 0) {
        fprintf(stderr, "A record failed: %s\n", rd_kafka_err2str(record->err));
    }
}

static char *next(const Items *items, uint32_t *index) {
    *index = *index + 1 == items->count ? 0 : *index + 1;
    return items->bytes + (size_t)*index * items->size;
}

/* Copies the value, as the Java producers must. A full queue empties as delivery reports are served. */
static void send_record(Sender *sender, int64_t due_ns) {
    char *key = next(&keys, &sender->key);
    char *value = next(&values, &sender->value);
    while (rd_kafka_produce(topic, RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, value, values.size, key, keys.size,
                            (void *)(intptr_t)due_ns)) {
        require(rd_kafka_last_error() == RD_KAFKA_RESP_ERR__QUEUE_FULL, rd_kafka_err2str(rd_kafka_last_error()));
        rd_kafka_poll(producer, POLL_MS);
    }
    sender->sent++;
}

static void *flat_out(void *sender) {
    while (running) {
        for (int i = 0; i < BURST; i++) {
            send_record(sender, 0);
        }
        rd_kafka_poll(producer, 0);
    }
    return NULL;
}

static void *one_at_a_time(void *argument) {
    Sender *sender = argument;
    while (running) {
        send_record(sender, now_ns());
        while (written + failed < sender->sent) {
            rd_kafka_poll(producer, POLL_MS);
        }
    }
    return NULL;
}

static void *serve_reports(void *unused) {
    while (running) {
        rd_kafka_poll(producer, POLL_MS);
    }
    return unused;
}

static void *steady(void *sender) {
    pthread_t reports;
    require(!pthread_create(&reports, NULL, serve_reports, NULL), "cannot start a thread");
    for (int64_t due_ns = now_ns(); running; due_ns += STEADY_INTERVAL_NS) {
        sleep_until(due_ns);
        send_record(sender, due_ns);
    }
    pthread_join(reports, NULL);
    return NULL;
}

typedef void *Loop(void *sender);

static Loop *loop_for(const char *pattern) {
    if (!strcmp(pattern, "FLAT_OUT")) return flat_out;
    if (!strcmp(pattern, "ONE_AT_A_TIME")) return one_at_a_time;
    require(!strcmp(pattern, "STEADY"), "unknown pattern");
    return steady;
}

static int64_t send_for(Loop *loop, int64_t millis) {
    /* A cache line each, so that the senders' counters do not slow one another. */
    struct { _Alignas(64) Sender sender; } padded[threads];
    running = true;
    for (int i = 0; i < threads; i++) {
        Sender *sender = &padded[i].sender;
        *sender = (Sender){.key = keys.count * i / threads, .value = values.count * i / threads};
        require(!pthread_create(&sender->thread, NULL, loop, sender), "cannot start a thread");
    }
    sleep_until(now_ns() + millis * 1000000);
    running = false;
    int64_t sent = 0;
    for (int i = 0; i < threads; i++) {
        pthread_join(padded[i].sender.thread, NULL);
        sent += padded[i].sender.sent;
    }
    return sent;
}

static int ascending(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static int64_t percentile_ns(size_t percent) { return latencies_ns[(latency_count * percent + 99) / 100 - 1]; }

static void run(Loop *loop, int64_t millis) {
    written = failed = latency_count = 0;
    int64_t cpu_at_start_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID), start_ns = now_ns();
    int64_t sent = send_for(loop, millis);
    rd_kafka_flush(producer, -1);
    int64_t elapsed_ns = now_ns() - start_ns, cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_at_start_ns;

    printf("result sent=%" PRId64 " written=%" PRId64 " failed=%" PRId64 " elapsed_ns=%" PRId64 " cpu_ns=%" PRId64,
           sent, (int64_t)written, (int64_t)failed, elapsed_ns, cpu_ns);
    if (latency_count > 0) {
        qsort(latencies_ns, latency_count, sizeof *latencies_ns, ascending);
        printf(" median_ns=%" PRId64 " p99_ns=%" PRId64, percentile_ns(50), percentile_ns(99));
    }
    printf("\n");
    fflush(stdout);
}

static Items read_items(FILE *corpus) {
    uint32_t header[2];
    require(fread(header, sizeof header, 1, corpus) == 1, "cannot read the corpus");
    Items items = {.count = ntohl(header[0]), .size = ntohl(header[1])};
    items.bytes = calloc(items.count, items.size);
    require(items.bytes && fread(items.bytes, items.size, items.count, corpus) == items.count, "cannot read the corpus");
    return items;
}

static rd_kafka_t *open_producer(char **settings) {
    char problem[512];
    rd_kafka_conf_t *config = rd_kafka_conf_new();
    for (; *settings; settings++) {
        char *value = strchr(*settings, '=');
        require(value, "a setting must be key=value");
        *value++ = '\0';
        require(rd_kafka_conf_set(config, *settings, value, problem, sizeof problem) == RD_KAFKA_CONF_OK, problem);
    }
    rd_kafka_conf_set_dr_msg_cb(config, on_delivery);
    rd_kafka_t *opened = rd_kafka_new(RD_KAFKA_PRODUCER, config, problem, sizeof problem);
    require(opened, problem);
    return opened;
}

int main(int count, char **arguments) {
    if (rd_kafka_version() < OLDEST_LIBRDKAFKA) {
        fprintf(stderr, "librdkafka %s is too old: the benchmark needs 2.14.1 or later\n", rd_kafka_version_str());
        return 1;
    }
    if (count == 2 && !strcmp(arguments[1], "--version")) {
        return puts(rd_kafka_version_str()) == EOF;
    }
    require(count >= 5, "usage: librdkafka-driver KIND TOPIC THREADS CORPUS [key=value...]");
    threads = atoi(arguments[3]);
    FILE *corpus = fopen(arguments[4], "rb");
    require(corpus, "cannot open the corpus");
    keys = read_items(corpus);
    values = read_items(corpus);
    fclose(corpus);
    producer = open_producer(arguments + 5);
    topic = rd_kafka_topic_new(producer, arguments[2], NULL);
    require(topic, "cannot open the topic");

    char pattern[32];
    int64_t millis;
    /* Each tuning of librdkafka has a process of its own, so the number of the tuning is skipped. */
    while (scanf("%31s %" SCNd64 " %*d", pattern, &millis) == 2) {
        run(loop_for(pattern), millis);
    }
    rd_kafka_topic_destroy(topic);
    rd_kafka_destroy(producer);
    return 0;
}
