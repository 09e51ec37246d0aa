// One request's state, from its bytes to its reply.
#pragma once

#include "api/api.h"
#include "api/decode/decode.h"
#include "api/registry.h"

struct api {
    struct api_settings settings;
    struct registry registry;
};

struct api_call {
    struct api *api;
    struct arena *arena;
    struct api_request request;
    double started; // in clock_seconds()

    struct options options;
    struct warnings warnings;
    struct input input;       // of a resident graph, all but the edges
    bool direction_given;     // by this request, or by the PUT of its resident graph
    struct named_graph *held; // the resident graph that is queried, or was put
    bool replaced;            // whether the PUT took another graph's place

    struct job job;
    enum output output;
    unsigned fields; // those asked for; the job may need more

    struct result result;
    struct gpu_timing device_timing;
};
