// What a device or a run says about itself. Every other file here may ask.
#include "pipelines/gpu/internal.h"

const struct gpu_info *gpu_describe(const struct gpu_device *device)
{
    return &device->physical.info;
}

unsigned gpu_lanes(const struct gpu_device *device)
{
    return sizeof device->lanes / sizeof *device->lanes;
}

bool gpu_is_lost(const struct gpu_device *device)
{
    return atomic_load(&device->lost);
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

const struct gpu_info *gpu_run_info(const struct gpu_run *run)
{
    return gpu_describe(run->device);
}

bool gpu_run_is_portable(const struct gpu_run *run)
{
    return run->device->settings.portable || gpu_run_info(run)->software;
}
