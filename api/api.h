// What the server calls: requests as bytes in, replies as bytes out. It knows no HTTP library.
// `struct api` is thread-safe. A call belongs to one thread, and lives in its request's arena.
#pragma once

#include "api/limits.h"
#include "pipelines/job.h"

struct api;
struct api_call;

struct api_settings {
    struct gpu_device *device;
    struct budget *budget; // resident graphs charge their host memory to it
    struct limits limits;
    uint64_t max_queue; // for /info
    double timeout_seconds;
};

struct api_parameter {
    const char *name, *value; // percent-decoded; `value` is NULL when there was no '='
    size_t value_size;
};

enum api_action { API_LABEL, API_BFS, API_PUT_GRAPH };

struct api_request {
    enum api_action action;
    const char *graph_name; // for API_PUT_GRAPH
    const struct api_parameter *parameters;
    size_t parameter_count;
    const char *content_type, *content_encoding, *accept, *accept_encoding; // or NULL
    const uint8_t *body;
    size_t body_size;
    struct job_control control;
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

struct api *api_create(const struct api_settings *settings);
void api_destroy(struct api *api); // accepts NULL

// A request goes through these three in order; only the second needs the device.
// On NULL or false, arena->failure says why. api_finish must follow every api_prepare that
// succeeds, before the arena is released and after the reply has been sent.
struct api_call *api_prepare(struct api *api, const struct api_request *request,
                             struct arena *arena, struct api_timing *timing);
bool api_execute(struct api_call *call, struct api_timing *timing);
bool api_respond(struct api_call *call, struct api_timing *timing, struct api_reply *reply);
void api_finish(struct api_call *call);                      // accepts NULL
const char *api_call_algorithm(const struct api_call *call); // NULL for API_PUT_GRAPH

// Routes that need no turn on the device.
bool api_info(struct api *api, struct arena *arena, struct api_reply *reply);
bool api_algorithms(struct arena *arena, struct api_reply *reply);
bool api_openapi(struct arena *arena, struct api_reply *reply);
bool api_list_graphs(struct api *api, struct arena *arena, struct api_reply *reply);
bool api_get_graph(struct api *api, const char *name, struct arena *arena, struct api_reply *reply);
bool api_delete_graph(struct api *api, const char *name, struct arena *arena,
                      struct api_reply *reply);

// An RFC 9457 problem. It needs no arena, so it can report that there is no memory.
struct api_problem {
    unsigned status;
    const char *code;
    size_t size;
    char json[4096];
};
void api_describe_failure(const struct failure *failure, struct api_problem *problem);
