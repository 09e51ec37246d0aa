// One request's state, from its bytes to its reply.
#pragma once

#include "api/api.h"
#include "api/core/engine/engine.h"
#include "api/core/plan/route.h"
#include "api/formats/decode/decode.h"
#include "pipelines/jobs/load_graph.h"

struct api_call {
    struct engine *engine;
    struct arena *arena;
    struct api_request request;
    double started; // in clock_seconds()

    struct options options;
    struct warnings warnings;
    struct decoding decoding; // with the named parts
    unsigned parts_used;  // a bit for each enum part that the planner took; any other is refused
    struct input input;   // of a resident graph, all but the edges
    bool direction_given; // by this request, or by the PUT of its resident graph
    struct named_graph *held; // the resident graph that is queried, or was put
    bool created;             // whether `held` is new under its name

    bool must_load; // the graph goes to the device first, and the job is planned after that
    struct loaded_graph loaded;

    struct job job;
    enum output output;
    unsigned fields; // those asked for; the job may need more

    struct result result;
    struct gpu_timing device_timing;
};

// Fails the call with a 422.
#define inapplicable(call, ...)                                                                    \
    failure_set((call)->arena->failure, FAILURE_INAPPLICABLE, __VA_ARGS__)
