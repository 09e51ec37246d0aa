// What all requests share. serve.c sets it up; after that, each part guards itself.
#pragma once

#include "api/api.h"
#include "server/clients.h"
#include "server/metrics.h"
#include "server/queue.h"
#include "server/settings.h"

struct server {
    const struct settings *settings;
    struct gpu_device *device;
    struct api *api;
    struct budget budget;       // --max-memory, for the routes that use the device
    struct budget small_budget; // for the rest, which must answer when the first is spent
    struct queue queue;
    struct clients clients;
    struct metrics metrics;
    uint32_t instance; // random; starts each request id
    _Atomic uint64_t next_request;
    _Atomic unsigned accepted; // jobs that were admitted and are not yet delivered
    _Atomic bool stopping;
};
