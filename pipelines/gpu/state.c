// What a device or a run says about itself. Every other file here may ask.
#include <math.h>

#include "pipelines/gpu/internal.h"

const struct gpu_info *gpu_describe(const struct gpu_device *device)
{
    return &device->physical.info;
}

bool gpu_is_lost(const struct gpu_device *device)
{
    return atomic_load(&device->lost);
}

uint64_t gpu_count_resident(struct gpu_device *device, int64_t change)
{
    return atomic_fetch_add(&device->bytes_in_residents, (uint64_t)change) + (uint64_t)change;
}

uint64_t hang_nanoseconds(const struct gpu_device *device)
{
    double seconds = device->settings.hang_seconds;
    return seconds > 0 ? (uint64_t)(seconds * 1e9) : UINT64_MAX;
}

void init_monotonic(pthread_cond_t *condition)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

struct timespec timespec_of(double seconds)
{
    return (struct timespec){(time_t)seconds, (long)((seconds - floor(seconds)) * 1e9)};
}

bool gpu_ok(const struct gpu_run *run)
{
    return run->state.status == GPU_OK;
}

void gpu_fail(struct gpu_run *run, enum gpu_status status)
{
    if (gpu_ok(run))
        run->state.status = status;
}

bool run_is_wanted(struct gpu_run *run)
{
    enum failure_kind verdict = watch_verdict(run->state.arena->watch);
    if (gpu_is_lost(run->device))
        gpu_fail(run, GPU_LOST);
    else if (verdict != FAILURE_NONE)
        gpu_fail(run, verdict == FAILURE_TIMED_OUT ? GPU_TIMED_OUT : GPU_CANCELLED);
    return gpu_ok(run);
}

void run_count_wait(struct gpu_run *run, double ms)
{
    run->state.timing.wait_ms += ms;
    if (run->state.has_computed)
        run->state.ms_displaced += ms;
}

const struct gpu_info *gpu_run_info(const struct gpu_run *run)
{
    return gpu_describe(run->device);
}

bool gpu_run_is_portable(const struct gpu_run *run)
{
    return run->device->settings.portable || gpu_run_info(run)->software;
}

bool gpu_run_suits_few_threads(const struct gpu_run *run)
{
    return gpu_run_info(run)->software && !run->device->settings.portable;
}
