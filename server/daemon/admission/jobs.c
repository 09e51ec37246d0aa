#include "server/daemon/admission/jobs.h"

#include <inttypes.h>

#include "server/daemon/http/routes.h"

// Work shorter than this costs less to finish than to ask about.
static const double WATCH_AFTER_SECONDS = 0.02;

static bool fail_queue_full(struct request *request)
{
    return failure_set(&request->failure, FAILURE_QUEUE_FULL,
                       "The device is busy, and the %" PRIu64
                       " places that --max-queue allows are taken. Try again.",
                       request->server->settings->max_queue);
}

bool request_admit_job(struct request *request)
{
    struct server *server = request->server;
    // Counted first: a shutdown then either sees this request or is seen by it.
    server->accepted++;
    request->accepted = server_check_ready(server, &request->failure);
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
            request->server->settings->timeout);
    return request->failure.kind != FAILURE_NONE;
}

static bool wait_in(struct queue *queue, struct request *request)
{
    double joined = clock_seconds();
    bool has_lane = queue_acquire_lane(queue, is_pointless, request);
    request->timing.queue += milliseconds_since(joined);
    return has_lane;
}

static bool execute_on_lane(struct request *request)
{
    struct queue *queue = &request->server->queue;
    if (!wait_in(queue, request))
        return false;
    bool done = !is_pointless(request) && api_execute(request->call, &request->timing);
    queue_release_lane(queue);
    return done;
}

// Sets `may_repeat` unless a resident graph has changed.
static bool attempt(struct request *request, bool *may_repeat)
{
    request->call =
        api_prepare(request->server->engine, &request->question, &request->arena, &request->timing);
    bool executed = request->call && execute_on_lane(request);
    if (request->call)
        request->algorithm = api_call_algorithm(request->call);
    *may_repeat = !executed || !request->question.graph_name;
    return executed && api_respond(request->call, &request->timing, &request->reply);
}

// A request that found the memory taken lets go of all but its body. Such requests then start again
// one at a time, and that one waits for memory, so one always gets through.
static bool attempt_patiently(struct request *request)
{
    struct arena *arena = &request->arena;
    struct queue *line = &request->server->line_for_memory;
    api_finish(request->call);
    request->call = NULL;
    arena_rewind(arena);
    request->failure = (struct failure){0};
    request->reply = (struct api_reply){0};

    arena->budget->parked += arena->charged;
    arena->patient = wait_in(line, request);
    arena->budget->parked -= arena->charged;
    if (!arena->patient)
        return false;
    bool may_repeat = false, done = attempt(request, &may_repeat);
    arena->patient = false;
    queue_release_lane(line);
    return done;
}

bool request_answer_job(struct request *request)
{
    struct server *server = request->server;
    if (!queue_take_place(&server->queue))
        return fail_queue_full(request);
    upload_trim(&request->body, &request->arena);
    struct api_request *question = &request->question;
    question->body = request->body.size ? request->body.data : (const uint8_t *)"";
    question->body_size = request->body.size;
    request->watch = (struct watch){.deadline = request->received_at + server->settings->timeout,
                                    .has_left = has_left,
                                    .context = request};
    request->arena.watch = &request->watch;
    arena_pin(&request->arena);

    bool may_repeat = false, done = attempt(request, &may_repeat);
    if (!done && may_repeat && request->failure.kind == FAILURE_MEMORY_BUSY)
        done = attempt_patiently(request);
    queue_leave_place(&server->queue);
    return done;
}
