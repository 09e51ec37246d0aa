#include "api/core/engine/engine.h"

#include <stdlib.h>

#include "api/core/engine/defaults.h"

struct engine *engine_open(const struct engine_settings *wanted, struct failure *failure)
{
    struct engine *engine = calloc(1, sizeof *engine);
    if (!engine) {
        failure_set(failure, FAILURE_MEMORY_BUSY, "There is not enough memory to start.");
        return NULL;
    }
    struct engine_settings *settings = &engine->settings;
    *settings = *wanted;
    uint64_t host = defaults_host_memory();
    if (!settings->max_memory)
        settings->max_memory = defaults_max_memory(host);
    settings->gpu.idle_host_bytes = defaults_idle_pool_bytes(host, settings->max_memory);

    char why[sizeof failure->detail] = "";
    engine->device = gpu_open(&settings->gpu, why, sizeof why);
    if (!engine->device) {
        failure_set(failure, FAILURE_DEVICE_LOST, "%s", why);
        free(engine);
        return NULL;
    }
    defaults_fill_limits(&settings->limits, host, job_capacity(engine->device));
    engine->budget.limit = settings->max_memory;
    budget_use_staging(&engine->budget, engine->device);
    registry_open(&engine->registry, engine->device, &engine->budget);
    queue_init(&engine->line_for_memory, 1, 0);
    if (job_self_test(engine->device, failure))
        return engine;
    engine_close(engine);
    return NULL;
}

void engine_close(struct engine *engine)
{
    if (!engine)
        return;
    registry_close(&engine->registry);
    gpu_close(engine->device);
    free(engine);
}
