#include "server/daemon/http/queued_call.h"

#include <inttypes.h>

#include "server/daemon/http/graph_routes.h"
#include "server/daemon/http/routes.h"

// Work shorter than this costs less to finish than to ask about.
static const double WATCH_AFTER_SECONDS = 0.02;

static bool fail_queue_full(struct request *request)
{
    return failure_set(&request->failure, FAILURE_QUEUE_FULL,
                       "The device is busy, and the %" PRIu64
                       " places that --max-queue allows are taken. Try again.",
                       request->server->settings->engine.max_queue);
}

bool request_admit_job(struct request *request)
{
    struct server *server = request->server;
    // Counted first: a shutdown then either sees this request or is seen by it.
    server->accepted++;
    request->accepted = server_check_takes_jobs(server, &request->failure);
    if (!request->accepted) {
        server->accepted--;
        return false;
    }
    request->arena.budget = &server->engine->budget;
    if (!upload_admit(&request->body, &request->arena))
        return false;
    if (clients_overflow(&server->clients))
        return failure_set(&request->failure, FAILURE_QUEUE_FULL,
                           "All %" PRIu64
                           " connections that --max-connections allows are busy. Try again.",
                           server->settings->max_connections);
    return !queue_load(&server->queue).full || fail_queue_full(request);
}

static bool has_left(void *context)
{
    struct request *request = context;
    return clock_seconds() > request->received_at + WATCH_AFTER_SECONDS &&
           client_has_left(request->client, !request->head.is_http_1_0);
}

static bool is_pointless(void *context)
{
    struct request *request = context;
    if (watch_verdict(&request->watch) == FAILURE_CANCELLED)
        failure_set(&request->failure, FAILURE_CANCELLED,
                    "The client left before it reached the device.");
    else if (server_check_device(request->server, &request->failure) &&
             request->watch.verdict == FAILURE_TIMED_OUT)
        failure_set(
            &request->failure, FAILURE_TIMED_OUT,
            "The %g s that --timeout allows ran out before this request reached the device. "
            "Try again, or raise the limit.",
            request->server->settings->engine.timeout_seconds);
    return request->failure.kind != FAILURE_NONE;
}

static bool run_on_lane(struct request *request)
{
    struct queue *queue = &request->server->queue;
    double joined = clock_seconds();
    bool has_lane = queue_acquire_lane(queue, is_pointless, request);
    request->timing.queue += milliseconds_since(joined);
    if (!has_lane)
        return false;
    bool done = !is_pointless(request) && exchange_run(&request->exchange);
    queue_release_lane(queue);
    return done;
}

static enum attempt attempt(void *context)
{
    struct request *request = context;
    struct exchange *exchange = &request->exchange;
    *exchange = (struct exchange){request->server->engine, &request->arena, &request->question,
                                  .timing = &request->timing};
    bool is_read = exchange_read(exchange);
    if (is_read && answer_if_unchanged(request, exchange->call->held))
        return ATTEMPT_DONE;
    bool has_run = is_read && run_on_lane(request);
    if (exchange->call && exchange->call->job.algorithm)
        request->algorithm = exchange->call->job.algorithm->name;
    return exchange_outcome(exchange, has_run && reply_with_answer(&request->reply, exchange,
                                                                   request->accept_encoding));
}

bool request_answer_job(struct request *request)
{
    struct server *server = request->server;
    if (!queue_take_place(&server->queue))
        return fail_queue_full(request);
    upload_trim(&request->body, &request->arena);
    request->question.main.file = (struct bytes){request->body.data, request->body.size};
    request->watch =
        (struct watch){.deadline = request->received_at + server->settings->engine.timeout_seconds,
                       .has_left = has_left,
                       .context = request};
    request->arena.watch = &request->watch;
    bool done =
        engine_attempt(server->engine, &request->arena, attempt, request, &request->timing.queue);
    queue_leave_place(&server->queue);
    return done;
}
