#include "server/daemon/admission/clients.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "pipelines/gpu/device.h"

enum { LINGER_SECONDS = 10, LINGER_SILENCE_MS = 2000 };

// A connection this young has probably sent a request that its thread has yet to read.
static const double FRESH_SECONDS = 0.1;

void clients_init(struct clients *clients, uint64_t limit, double patience, double min_rate)
{
    *clients = (struct clients){PTHREAD_MUTEX_INITIALIZER, .limit = limit, .patience = patience,
                                .min_rate = min_rate};
}

// Its thread wakes, finds the socket dead and cleans up. Needs the lock.
static void drop(struct client *client)
{
    client->dropped = true;
    client->clients->open--;
    shutdown(client->socket, SHUT_RDWR);
}

// Needs the lock.
static void make_room(struct clients *clients)
{
    while (clients->open > clients->limit) {
        struct client *oldest = NULL;
        double earliest = clock_seconds() + clients->patience - FRESH_SECONDS;
        for (struct client *each = LIST_FIRST(&clients->all); each; each = LIST_NEXT(each, link)) {
            if (each->idle && !each->dropped && each->deadline < earliest) {
                oldest = each;
                earliest = each->deadline;
            }
        }
        if (!oldest)
            return;
        drop(oldest);
    }
}

struct client *clients_add(struct clients *clients, int socket)
{
    struct client *client = malloc(sizeof *client);
    if (!client)
        return NULL;
    *client = (struct client){.clients = clients, .socket = socket};
    client_expect_request(client);
    pthread_mutex_lock(&clients->lock);
    LIST_INSERT_HEAD(&clients->all, client, link);
    clients->open++;
    make_room(clients);
    pthread_mutex_unlock(&clients->lock);
    return client;
}

void clients_remove(struct client *client)
{
    if (!client)
        return;
    struct clients *clients = client->clients;
    pthread_mutex_lock(&clients->lock);
    LIST_REMOVE(client, link);
    clients->open -= !client->dropped;
    pthread_mutex_unlock(&clients->lock);
    free(client);
}

uint64_t clients_open(struct clients *clients)
{
    pthread_mutex_lock(&clients->lock);
    uint64_t open = clients->open;
    pthread_mutex_unlock(&clients->lock);
    return open;
}

bool clients_overflow(struct clients *clients)
{
    uint64_t busy = 0;
    pthread_mutex_lock(&clients->lock);
    if (clients->open > clients->limit)
        for (struct client *each = LIST_FIRST(&clients->all); each; each = LIST_NEXT(each, link))
            busy += !each->idle && !each->dropped;
    pthread_mutex_unlock(&clients->lock);
    return busy > clients->limit;
}

void clients_drop_overdue(struct clients *clients)
{
    double now = clock_seconds();
    pthread_mutex_lock(&clients->lock);
    for (struct client *each = LIST_FIRST(&clients->all); each; each = LIST_NEXT(each, link))
        if (!each->dropped && each->deadline < now)
            drop(each);
    make_room(clients);
    pthread_mutex_unlock(&clients->lock);
}

void client_expect_request(struct client *client)
{
    client->deadline = clock_seconds() + client->clients->patience;
    client->probed = false;
    client->idle = true;
}

void client_expect_body(struct client *client)
{
    client->idle = false;
    client->deadline = clock_seconds() + client->clients->patience;
}

// Bytes buy time at the minimum rate, but a fast start cannot be saved up for a later trickle.
void client_sent(struct client *client, uint64_t bytes)
{
    const struct clients *clients = client->clients;
    client->deadline = fmin(client->deadline + (double)bytes / clients->min_rate,
                            clock_seconds() + clients->patience);
}

void client_expect_nothing(struct client *client)
{
    client->deadline = INFINITY;
}

void client_expect_reading(struct client *client, uint64_t bytes)
{
    const struct clients *clients = client->clients;
    client->deadline = clock_seconds() + clients->patience + (double)bytes / clients->min_rate;
}

bool client_has_left(struct client *client, bool takes_interim_replies)
{
    static const char interim[] = "HTTP/1.1 100 Continue\r\n\r\n";
    struct pollfd watch = {client->socket, POLLRDHUP, 0};
    poll(&watch, 1, 0);
    if (watch.revents == POLLRDHUP && takes_interim_replies && !client->probed) {
        // A socket that is fully closed answers any bytes with a reset.
        client->probed = true;
        send(client->socket, interim, sizeof interim - 1, MSG_NOSIGNAL | MSG_DONTWAIT);
        poll(&watch, 1, 0);
    }
    return watch.revents & (POLLHUP | POLLERR);
}

void client_linger(struct client *client)
{
    client->deadline = clock_seconds() + LINGER_SECONDS;
    client->closing = true;
    client->idle = true; // its answer is out, so it may give way to a newcomer
    shutdown(client->socket, SHUT_WR);
    struct pollfd watch = {client->socket, POLLIN, 0};
    char discarded[64 << 10];
    while (!client->dropped && poll(&watch, 1, LINGER_SILENCE_MS) > 0 &&
           recv(client->socket, discarded, sizeof discarded, MSG_DONTWAIT) > 0)
        continue;
}
