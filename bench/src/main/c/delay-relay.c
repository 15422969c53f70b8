/*
 * Relays Kafka connections on loopback to one broker, with a delay.
 *
 *   delay-relay round-trip MILLIS BROKER_PORT   every reply comes that much later, and requests stay pipelined
 *   delay-relay hold MILLIS BROKER_PORT         each Produce reply is held, and its connection serves nothing meanwhile
 *
 * It prints the port that it listens on, and ends with its standard input. Requests are spliced from socket to socket,
 * so their bytes never enter this process. Linux only.
 */
#define _GNU_SOURCE

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SECOND_NS = 1000000000, PIPE_BYTES = 1 << 20, CHUNK_BYTES = 16384, PRODUCE_API_KEY = 0 };

typedef struct {
    int client, broker, pipe[2];
} Connection;

/* Bytes of replies that wait for their time. */
typedef struct Chunk {
    struct Chunk *next;
    int64_t due_ns;
    ssize_t size;
    char bytes[CHUNK_BYTES];
} Chunk;

static bool holds_replies;
static int64_t delay_ns;
static int broker_port;

static void require(bool holds, const char *action) {
    if (!holds) {
        perror(action);
        exit(1);
    }
}

static int64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * SECOND_NS + time.tv_nsec;
}

static struct timespec span(int64_t ns) { return ns < 0 ? span(0) : (struct timespec){ns / SECOND_NS, ns % SECOND_NS}; }

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

/* Moves this many bytes from one socket to the other. Returns false if either closed first. */
static bool forward(Connection *connection, int from, int to, size_t bytes) {
    while (bytes > 0) {
        ssize_t piped = splice(from, NULL, connection->pipe[1], NULL, bytes < PIPE_BYTES ? bytes : PIPE_BYTES, 0);
        if (piped <= 0) return false;
        bytes -= piped;
        for (ssize_t written; piped > 0; piped -= written) {
            written = splice(connection->pipe[0], NULL, to, NULL, piped, 0);
            if (written <= 0) return false;
        }
    }
    return true;
}

static void *forward_requests(void *argument) {
    Connection *connection = argument;
    forward(connection, connection->client, connection->broker, SIZE_MAX);
    shutdown(connection->broker, SHUT_WR);
    return NULL;
}

/* A client cannot tell how a round trip divides between the directions, so replies take all of it: they are small. */
static void delay_replies(Connection *connection) {
    Chunk *first = NULL, *last = NULL;
    struct pollfd broker = {.fd = connection->broker, .events = POLLIN};
    while (broker.fd >= 0 || first) {
        struct timespec wait = span(first ? first->due_ns - now_ns() : 0);
        if (ppoll(&broker, 1, first ? &wait : NULL, NULL) > 0) {
            Chunk *chunk = malloc(sizeof *chunk);
            require(chunk, "malloc");
            chunk->next = NULL;
            chunk->size = read(broker.fd, chunk->bytes, CHUNK_BYTES);
            chunk->due_ns = now_ns() + delay_ns;
            if (chunk->size <= 0) broker.fd = -1;
            last = *(first ? &last->next : &first) = chunk;
        }
        while (first && first->due_ns <= now_ns()) {
            Chunk *due = first;
            first = due->next;
            if (due->size > 0 && write(connection->client, due->bytes, due->size) != due->size) broker.fd = -1;
            free(due);
        }
    }
}

static void serve_with_round_trip(Connection *connection) {
    pthread_t requests;
    require(!pthread_create(&requests, NULL, forward_requests, connection), "pthread_create");
    delay_replies(connection);
    shutdown(connection->client, SHUT_RDWR);
    shutdown(connection->broker, SHUT_RDWR);
    pthread_join(requests, NULL);
}

/* Reads the start of the next frame without taking it, and returns the frame's whole size, or 0 at the end. */
static size_t peek_frame(int from, int *first_int16) {
    unsigned char start[6];
    if (recv(from, start, sizeof start, MSG_PEEK | MSG_WAITALL) != sizeof start) return 0;
    *first_int16 = start[4] << 8 | start[5];
    return 4 + ((size_t)start[0] << 24 | start[1] << 16 | start[2] << 8 | start[3]);
}

/* One request at a time, as a broker serves them while it waits for replicas. It expects a reply to each. */
static void serve_with_hold(Connection *connection) {
    int api_key, unused;
    for (size_t size; (size = peek_frame(connection->client, &api_key));) {
        if (!forward(connection, connection->client, connection->broker, size)) return;
        if (!(size = peek_frame(connection->broker, &unused))) return;
        if (api_key == PRODUCE_API_KEY) {
            struct timespec hold = span(delay_ns);
            nanosleep(&hold, NULL);
        }
        if (!forward(connection, connection->broker, connection->client, size)) return;
    }
}

static void *serve(void *client) {
    Connection connection = {.client = (intptr_t)client, .broker = socket(AF_INET, SOCK_STREAM, 0)};
    require(connection.broker >= 0 && !pipe(connection.pipe), "socket or pipe");
    fcntl(connection.pipe[0], F_SETPIPE_SZ, PIPE_BYTES);
    setsockopt(connection.client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(connection.broker, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    struct sockaddr_in broker = loopback(broker_port);
    if (!connect(connection.broker, (struct sockaddr *)&broker, sizeof broker)) {
        (holds_replies ? serve_with_hold : serve_with_round_trip)(&connection);
    }
    close(connection.client);
    close(connection.broker);
    close(connection.pipe[0]);
    close(connection.pipe[1]);
    return NULL;
}

static void *accept_clients(void *server) {
    while (true) {
        int client = accept((intptr_t)server, NULL, NULL);
        pthread_t thread;
        require(client >= 0, "accept");
        require(!pthread_create(&thread, NULL, serve, (void *)(intptr_t)client), "pthread_create");
        pthread_detach(thread);
    }
    return NULL;
}

int main(int count, char **arguments) {
    if (count != 4 || (strcmp(arguments[1], "round-trip") && strcmp(arguments[1], "hold"))) {
        fputs("usage: delay-relay round-trip|hold MILLIS BROKER_PORT\n", stderr);
        return 2;
    }
    holds_replies = !strcmp(arguments[1], "hold");
    delay_ns = atoll(arguments[2]) * 1000000;
    broker_port = atoi(arguments[3]);
    signal(SIGPIPE, SIG_IGN);

    int server = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = loopback(0);
    require(!bind(server, (struct sockaddr *)&address, sizeof address) && !listen(server, SOMAXCONN), "listen");
    require(!getsockname(server, (struct sockaddr *)&address, &(socklen_t){sizeof address}), "getsockname");
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);

    pthread_t acceptor;
    require(!pthread_create(&acceptor, NULL, accept_clients, (void *)(intptr_t)server), "pthread_create");
    while (getchar() != EOF) {
    }
    return 0;
}
