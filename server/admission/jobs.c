#include "server/admission/jobs.h"

#include <inttypes.h>

#include "server/http/routes.h"

// Work shorter than this costs less to finish than to ask about.
static const double WATCH_AFTER_SECONDS = 0.02;

static bool fail_queue_full(struct request *request)
{
    return failure_set(&request->failure, FAILURE_QUEUE_FULL,
                       "The device is busy, and the %" PRIu64
                       " places that --max-queue allows are taken. Try again.",
                       request->server->settings->max_queue);
}

bool job_admit(struct request *request)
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
    if (has_left(request))
        failure_set(&request->failure, FAILURE_CANCELLED,
                    "The client left before it reached the device.");
    else if (server_check_device(request->server, &request->failure) &&
             clock_seconds() > request->question.control.deadline)
        failure_set(
            &request->failure, FAILURE_TIMED_OUT,
            "The %g s that --timeout allows ran out before this request reached the device. "
            "Try again, or raise the limit.",
            request->server->settings->timeout);
    return request->failure.kind != FAILURE_NONE;
}

static bool execute_on_lane(struct request *request)
{
    struct queue *queue = &request->server->queue;
    double joined = clock_seconds();
    bool has_lane = queue_acquire_lane(queue, is_pointless, request);
    request->timing.queue = 1e3 * (clock_seconds() - joined);
    if (!has_lane)
        return false;
    bool done = !is_pointless(request) && api_execute(request->call, &request->timing);
    queue_release_lane(queue);
    return done;
}

bool job_answer(struct request *request)
{
    struct server *server = request->server;
    if (!queue_take_place(&server->queue))
        return fail_queue_full(request);
    upload_trim(&request->body, &request->arena);
    struct api_request *question = &request->question;
    question->body = request->body.size ? request->body.data : (const uint8_t *)"";
    question->body_size = request->body.size;
    question->control =
        (struct job_control){request->received_at + server->settings->timeout, has_left, request};
    request->watch = (struct watch){
        .deadline = question->control.deadline, .has_left = has_left, .context = request};
    request->arena.watch = &request->watch;

    request->call = api_prepare(server->engine, question, &request->arena, &request->timing);
    if (request->call)
        request->algorithm = api_call_algorithm(request->call);
    bool done = request->call && execute_on_lane(request);
    queue_leave_place(&server->queue);
    return done && api_respond(request->call, &request->timing, &request->reply);
}
