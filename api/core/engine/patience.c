#include "api/core/engine/patience.h"

static bool is_unwanted(void *arena)
{
    return !arena_check_wanted(arena);
}

bool engine_attempt(struct engine *engine, struct arena *arena,
                    enum attempt (*attempt)(void *context), void *context, double *queue_ms)
{
    arena_pin(arena);
    enum attempt outcome = attempt(context);
    if (outcome != ATTEMPT_FAILED || arena->failure->kind != FAILURE_MEMORY_BUSY)
        return outcome == ATTEMPT_DONE;
    arena_rewind(arena);
    *arena->failure = (struct failure){0};

    double joined = clock_seconds();
    arena->budget->parked += arena->charged;
    arena->patient = queue_acquire_lane(&engine->line_for_memory, is_unwanted, arena);
    arena->budget->parked -= arena->charged;
    *queue_ms += milliseconds_since(joined);
    if (!arena->patient)
        return false;
    outcome = attempt(context);
    arena->patient = false;
    queue_release_lane(&engine->line_for_memory);
    return outcome == ATTEMPT_DONE;
}
