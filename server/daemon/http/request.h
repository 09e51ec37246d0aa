// One request, from its headers to its line in the log. It knows no HTTP library.
// It belongs to its connection's thread, and goes through these calls in order.
#pragma once

#include "api/exchange/problem.h"
#include "server/daemon/http/reply.h"
#include "server/daemon/http/server.h"
#include "server/daemon/http/upload.h"

enum { MAX_REQUEST_ID = 64, MAX_ORIGIN = 300, MAX_REPLY_HEADERS = MAX_OWN_HEADERS + 10 };

// As the client wrote it. Headers are NULL when absent. The text outlives the request.
struct request_head {
    const char *method, *path;
    const char *authorization, *request_id, *content_length, *transfer_encoding;
    const char *origin, *host, *forwarded_host, *fetch_site;
    const char *unclear_framing; // why a proxy might see the body end elsewhere, or NULL
    bool is_http_1_0;
};

struct request;

enum route_access { NEEDS_TOKEN, OPEN_TO_ALL };

struct route_entry {
    const char *method, *path; // a path may end in {name}
    // One of these two is set. The first fills request->reply; the second goes through the queue.
    bool (*answer)(struct request *request);
    enum route_access access;
    const struct operation *operation;
};

struct request {
    struct server *server;
    struct client *client;
    struct request_head head;
    char id[MAX_REQUEST_ID + 1];
    struct route_entry route;            // with no path when none matches
    char graph_name[4 * MAX_GRAPH_NAME]; // as written; one that is cut here is too long anyway
    char allowed_methods[32];            // for a 405
    bool accepted;                       // counted in server->accepted
    bool shares_reply;                   // with a page of another origin

    struct failure failure;
    struct watch watch;
    struct arena arena;
    struct upload body;
    struct question question; // http.c adds the parameters and content headers
    enum output accepted_forms[OUTPUT_COUNT];
    const char *accept_encoding;
    const char *cached_versions; // the If-None-Match of a GET, or NULL
    struct exchange exchange;
    const char *algorithm;

    struct reply reply;
    struct body_part only_part; // for a reply that the server writes itself
    struct problem problem;
    struct header headers[MAX_REPLY_HEADERS]; // the reply's and the server's own
    size_t header_count;
    uint64_t reply_size;
    char server_timing[48];

    uint64_t received, in_transit;           // the latter as its budget counts it
    double started, received_at, replied_at; // in clock_seconds()
    struct stage_times timing;
};

// NULL when out of memory.
struct request *request_create(struct server *server, struct client *client,
                               const struct request_head *head);
bool request_has_body(const struct request *request);

// After a false from one of these, go straight to request_seal.
bool request_admit(struct request *request);
bool request_receive(struct request *request, const void *data, size_t size);
bool request_answer(struct request *request);

// Turns a failure into the reply, and fills in `headers` and `reply_size`.
void request_seal(struct request *request, bool closing);

enum delivery { DELIVERED, CLIENT_LEFT, CLIENT_TOO_SLOW };
// Logs it, counts it and frees it. It may come after any of the calls above.
void request_destroy(struct request *request, enum delivery delivery);
