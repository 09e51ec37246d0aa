// Hands each job to the file that carries it out, and says how large one can be.
#include "pipelines/jobs/task/task.h"

bool job_run(struct gpu_device *device, const struct job *job, struct arena *arena,
             struct result *result, struct gpu_timing *timing)
{
    *result = (struct result){0};
    struct task task = {
        .device = device, .job = job, .arena = arena, .result = result, .timing = timing};
    switch (job->kind) {
    case JOB_LABEL:
        return job->raster ? label_image_task(&task) : label_graph_task(&task);
    case JOB_SEARCH:
        return search_task(&task);
    }
    return failure_set(arena->failure, FAILURE_INTERNAL, "There is no such kind of job.");
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

struct job_capacity job_capacity(const struct gpu_device *device)
{
    // What the default algorithms hold at once for a mask, a search and its edges, in bytes.
    enum { PER_PIXEL = 8, PER_VERTEX = 24, PER_EDGE = 24, PADDING = 4096 };
    const struct gpu_info *info = gpu_describe(device);
    uint64_t words = (info->max_allocation - PADDING) / sizeof(uint32_t);
    return (struct job_capacity){.pixels = smaller(words, info->memory_bytes / PER_PIXEL),
                                 .vertices = smaller(words, info->memory_bytes / PER_VERTEX),
                                 .edges = smaller(words / 2, info->memory_bytes / PER_EDGE)};
}

static void *take_staged(void *device, size_t bytes)
{
    return gpu_staging_take(device, bytes);
}

static void give_staged(void *device, void *memory)
{
    gpu_staging_give(device, memory);
}

void budget_use_staging(struct budget *budget, struct gpu_device *device)
{
    budget->take_staged = take_staged;
    budget->give_staged = give_staged;
    budget->context = device;
}
