#include "server/daemon/http/request.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "server/daemon/http/access.h"
#include "server/daemon/http/queued_call.h"
#include "server/daemon/http/routes.h"
#include "server/daemon/observe/log.h"
#include "server/settings/advice.h"

// What the log and the metrics record for a reply that never arrived; the second is nginx's.
enum { STATUS_TOO_SLOW = 408, STATUS_LEFT = 499 };

static bool is_plain_id(const char *id)
{
    size_t length = 0;
    while (isalnum((unsigned char)id[length]) || (id[length] && strchr("-_.:", id[length])))
        length++;
    return length > 0 && length <= MAX_REQUEST_ID && !id[length];
}

struct request *request_create(struct server *server, struct client *client,
                               const struct request_head *head)
{
    struct request *request = calloc(1, sizeof *request);
    if (!request)
        return NULL;
    request->server = server;
    request->client = client;
    request->head = *head;
    request->question.advise = head->origin ? advise_operator : advise_http_caller;
    request->started = clock_seconds();
    request->arena = (struct arena){.budget = &server->small_budget, .failure = &request->failure};
    request->body.limit = server->engine->settings.limits.max_body;
    if (head->content_length)
        request->body.declared = strtoull(head->content_length, NULL, 10);
    if (head->request_id && is_plain_id(head->request_id))
        snprintf(request->id, sizeof request->id, "%s", head->request_id);
    else
        snprintf(request->id, sizeof request->id, "%08" PRIx32 "-%" PRIu64, server->instance,
                 ++server->next_request);
    client_expect_body(client);
    return request;
}

bool request_has_body(const struct request *request)
{
    return request->body.declared || request->head.transfer_encoding ||
           request->head.unclear_framing;
}

bool request_admit(struct request *request)
{
    if (request->head.unclear_framing)
        return failure_set(&request->failure, FAILURE_MALFORMED, "%s",
                           request->head.unclear_framing);
    if (!access_check_origin(request) || !route_find(request) || !access_check_caller(request))
        return false;
    if (!request->route.answer)
        return request_admit_job(request);
    return !request_has_body(request) ||
           failure_set(&request->failure, FAILURE_MALFORMED, "%s %s takes no body.",
                       request->route.method, request->route.path);
}

static void set_in_transit(struct request *request, uint64_t bytes)
{
    request->arena.budget->in_transit += bytes - request->in_transit;
    request->in_transit = bytes;
}

bool request_receive(struct request *request, const void *data, size_t size)
{
    request->received += size;
    client_sent(request->client, size);
    bool kept = upload_append(&request->body, &request->arena, data, size);
    set_in_transit(request, request->arena.charged);
    return kept;
}

bool request_answer(struct request *request)
{
    client_expect_nothing(request->client);
    set_in_transit(request, 0);
    request->received_at = clock_seconds();
    request->timing.receive = 1e3 * (request->received_at - request->started);
    return request->route.answer ? request->route.answer(request) : request_answer_job(request);
}

static void release_memory(struct request *request)
{
    exchange_end(&request->exchange);
    arena_release(&request->arena);
    set_in_transit(request, 0);
}

// The first header of a name stands.
static void add_header(struct request *request, const char *name, const char *value)
{
    for (size_t i = 0; i < request->header_count; i++)
        if (!strcasecmp(request->headers[i].name, name))
            return;
    request->headers[request->header_count++] = (struct header){name, value};
}

static void reply_with_problem(struct request *request)
{
    struct problem *problem = &request->problem;
    release_memory(request);
    failure_add_advice(&request->failure, request->question.advise);
    describe_failure(&request->failure, problem);
    request_reply_with(request, problem->status, "application/problem+json", problem->json,
                       problem->size);
    if (problem->status == 401)
        add_header(request, "WWW-Authenticate", "Bearer");
    if (problem->status == 405)
        add_header(request, "Allow", request->allowed_methods);
    if (problem->status == 429 || problem->status == 503)
        add_header(request, "Retry-After", "1");
}

void request_seal(struct request *request, bool closing)
{
    const struct reply *reply = &request->reply;
    if (request->failure.kind != FAILURE_NONE)
        reply_with_problem(request);
    request->replied_at = clock_seconds();
    for (size_t i = 0; i < reply->header_count; i++)
        add_header(request, reply->headers[i].name, reply->headers[i].value);
    snprintf(request->server_timing, sizeof request->server_timing, "total;dur=%.3f",
             1e3 * (request->replied_at - request->started));
    add_header(request, "Server-Timing", request->server_timing);
    add_header(request, "X-Request-Id", request->id);
    add_header(request, "X-Content-Type-Options", "nosniff");
    if (request->shares_reply) {
        add_header(request, "Access-Control-Allow-Origin", request->head.origin);
        add_header(request, "Access-Control-Expose-Headers", "*");
    }
    if (closing)
        add_header(request, "Connection", "close");
    for (size_t i = 0; i < reply->part_count; i++)
        request->reply_size += reply->parts[i].size;
    set_in_transit(request, request->arena.charged);
    client_expect_reading(request->client, request->reply_size);
}

// The query and a refusal's detail stay out of the log, since both can quote the caller's data.
static void log_request(const struct request *request, const struct request_outcome *outcome,
                        const char *code)
{
    char method[24], path[160];
    snprintf(method, sizeof method, "%s", request->head.method);
    snprintf(path, sizeof path, "%s", request->head.path);
    bool our_fault = outcome->status >= 500;
    struct log_line line;
    log_begin(&line, our_fault ? LOG_WARNING : LOG_INFO, "request");
    log_text(&line, "id", request->id);
    log_text(&line, "method", method);
    log_text(&line, "path", path);
    log_number(&line, "status", outcome->status, 0);
    log_text(&line, "code", code);
    log_text(&line, "algorithm", request->algorithm);
    log_number(&line, "bytes_in", (double)outcome->bytes_in, 0);
    log_number(&line, "bytes_out", (double)outcome->bytes_out, 0);
    if (outcome->timing) {
        log_number(&line, "queue_ms", outcome->timing->queue, 3);
        log_number(&line, "compute_ms", outcome->timing->compute, 3);
    }
    log_number(&line, "total_ms", outcome->total_ms, 3);
    log_text(&line, "detail", our_fault ? request->failure.detail : NULL);
    log_end(&line);
}

void request_destroy(struct request *request, enum delivery delivery)
{
    struct server *server = request->server;
    release_memory(request);
    if (request->failure.kind == FAILURE_CANCELLED)
        delivery = CLIENT_LEFT;
    bool delivered = delivery == DELIVERED;
    bool ran = delivered && request->accepted && request->failure.kind == FAILURE_NONE;
    double now = clock_seconds();
    struct request_outcome outcome = {
        .route = request->route.path ? request->route.path : "none",
        .method = request->route.path ? request->route.method : "none",
        .algorithm = ran ? request->algorithm : NULL,
        .status = delivered                 ? request->reply.status
                  : delivery == CLIENT_LEFT ? STATUS_LEFT
                                            : STATUS_TOO_SLOW,
        .bytes_in = request->received,
        .bytes_out = delivered ? request->reply_size : 0,
        .timing = ran ? &request->timing : NULL,
        .send_ms = 1e3 * (now - request->replied_at),
        .total_ms = 1e3 * (now - request->started),
    };
    metrics_record(&server->metrics, &outcome);
    log_request(request, &outcome,
                delivered                 ? request->problem.code
                : delivery == CLIENT_LEFT ? "client_left"
                                          : "client_too_slow");
    if (request->accepted)
        server->accepted--;
    free(request);
}
