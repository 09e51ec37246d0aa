// What all requests share. serve.c sets it up; after that, each part guards itself.
#pragma once

#include "api/core/engine/engine.h"
#include "server/daemon/admission/clients.h"
#include "server/daemon/observe/metrics.h"
#include "server/settings/settings.h"

struct server {
    const struct settings *settings;
    struct engine *engine;
    struct budget small_budget; // for the routes that must answer when the engine's is spent
    struct queue queue;
    struct clients clients;
    struct metrics metrics;
    bool listens_on_loopback;
    uint32_t instance; // random; starts each request id
    _Atomic uint64_t next_request;
    _Atomic unsigned accepted; // jobs that were admitted and are not yet delivered
    _Atomic bool draining;     // from the signal on: it is not ready, and keeps no connection open
    _Atomic bool stopping;     // from --drain-delay after that: it takes no new job
};
