// The open connections, and the deadlines that keep slow ones from holding anything for long.
// libmicrohttpd's own timeout starts afresh with every byte, so it never catches a trickle.
//
// `struct clients` is thread-safe. The client_* calls belong to that connection's thread.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

struct clients {
    pthread_mutex_t lock;
    uint64_t limit, open; // `open` leaves out those that were dropped
    double patience, min_rate;
    LIST_HEAD(, client) all;
};

struct client {
    LIST_ENTRY(client) link;
    struct clients *clients;
    int socket;
    _Atomic double deadline; // INFINITY while it is the daemon that is working
    _Atomic bool idle, dropped;
    bool probed, closing;
};

void clients_init(struct clients *clients, uint64_t limit, double patience, double min_rate);
// At the limit, the connection that has idled longest makes room. NULL when out of memory.
struct client *clients_add(struct clients *clients, int socket);
void clients_remove(struct client *client); // before its socket closes; accepts NULL
uint64_t clients_open(struct clients *clients);
// Whether more connections than the limit are in the middle of a request.
bool clients_overflow(struct clients *clients);
// Hangs up on those past their deadline. Call it a few times a second.
void clients_drop_overdue(struct clients *clients);

// What the client must do next, and so its deadline.
void client_expect_request(struct client *client);
void client_expect_body(struct client *client);
void client_sent(struct client *client, uint64_t bytes);
void client_expect_nothing(struct client *client);
void client_expect_reading(struct client *client, uint64_t bytes);

// Tells a client that has gone from one that has only closed its sending side. That takes an
// interim reply, which HTTP/1.0 does not allow.
bool client_has_left(struct client *client, bool takes_interim_replies);

// Ends the connection gently: discards what the client still sends, for a few seconds at most.
// Closing on unread bytes would reset the connection and destroy the reply on its way.
void client_linger(struct client *client);
