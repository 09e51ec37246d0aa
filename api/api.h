// What a front end calls: requests as bytes in, replies as bytes out. It knows no HTTP library.
// A call belongs to one thread, and lives in its request's arena.
#pragma once

#include "pipelines/jobs/job.h"

struct api_call;
struct engine;
struct route;

struct api_parameter {
    const char *name, *value; // percent-decoded; `value` is NULL when there was no '='
    size_t value_size;
};

struct api_request {
    const struct route *route;
    const char *graph_name; // where the route's path has {name}
    const struct api_parameter *parameters;
    size_t parameter_count;
    const char *content_type, *content_encoding, *accept, *accept_encoding; // or NULL
    const uint8_t *body;
    size_t body_size;
    // Without a multipart body: the named inputs, by enum part, with no data where absent. Or NULL.
    const struct api_part *beside;
    const char *file_name; // for answers that are joined to others, to say which this is; or NULL
    adviser *advise;       // for warnings; may be NULL
};

// In milliseconds. The server sets `receive` and `queue`; the steps below add the rest.
struct api_timing {
    double receive, decode, queue, upload, compute, download, encode, total;
};

struct api_header {
    const char *name, *value; // printable ASCII
};

struct api_part {
    const void *data;
    size_t size;
};

enum { API_MAX_HEADERS = 8 };

// The body is its parts, in order. They lie in the arena, large arrays where the device put them.
struct api_reply {
    unsigned status;
    struct api_header headers[API_MAX_HEADERS]; // Content-Type among them
    size_t header_count;
    const struct api_part *parts;
    size_t part_count;
};

// A call goes through these three in order; only the second needs the device.
// On NULL or false, arena->failure says why. api_finish must follow every api_prepare that
// succeeds, before the arena is released and after the reply has been sent.
struct api_call *api_prepare(struct engine *engine, const struct api_request *request,
                             struct arena *arena, struct api_timing *timing);
bool api_execute(struct api_call *call, struct api_timing *timing);
bool api_respond(struct api_call *call, struct api_timing *timing, struct api_reply *reply);
void api_finish(struct api_call *call);                      // accepts NULL
const char *api_call_algorithm(const struct api_call *call); // NULL if it runs none

// An RFC 9457 problem. It needs no arena, so it can report that there is no memory.
struct api_problem {
    unsigned status;
    const char *code;
    size_t size;
    char json[5120];
};
void api_describe_failure(const struct failure *failure, struct api_problem *problem);
