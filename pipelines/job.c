// What every job shares: its run on the device, its input, its failures and its result.
#include <inttypes.h>

#include "pipelines/task.h"

static bool is_cancelled(void *context)
{
    const struct job_control *control = &((struct task *)context)->job->control;
    return control->cancelled && control->cancelled(control->context);
}

static bool charge_request(void *context, uint64_t bytes)
{
    struct task *task = context;
    if (!arena_charge(task->arena, bytes))
        return false;
    task->charged += bytes;
    return true;
}

void task_begin(struct task *task)
{
    struct gpu_limits limits = {.deadline = task->job->control.deadline,
                                .cancelled = is_cancelled,
                                .may_allocate = charge_request,
                                .context = task,
                                .profile = task->job->profile};
    task->run = gpu_begin(task->device, &limits);
}

void task_load_input(struct task *task, struct gpu_keep *keep)
{
    const struct job *job = task->job;
    task->first_bad_edge = NO_BAD_EDGE;
    if (job->raster) {
        task->image = upload_image(task->run, job);
    } else if (job->resident) {
        task->graph = job->resident->graph;
    } else {
        task->graph = upload_graph(task->run, job->graph, keep);
        gpu_download(task->run, &task->first_bad_edge, task->graph.first_bad_edge,
                     sizeof task->first_bad_edge);
    }
    task->element_count = job->raster ? task->image.count : task->graph.vertex_count;
}

static bool explain(enum gpu_status status, const struct gpu_info *info, struct failure *failure)
{
    switch (status) {
    case GPU_OK:
        return failure->kind == FAILURE_NONE;
    case GPU_NO_DEVICE_MEMORY:
        return fail(failure, FAILURE_DEVICE_FULL,
                    "The device has too little free memory for this request. Try again, delete "
                    "resident graphs, or send a smaller input.");
    case GPU_NO_HOST_MEMORY:
        return fail(failure, FAILURE_MEMORY_BUSY,
                    "The host has too little free memory for this request. Try again.");
    case GPU_TOO_LARGE:
        return fail(failure, FAILURE_TOO_LARGE,
                    "This request needs a larger array than the device's limit of %" PRIu64
                    " bytes, which no flag can raise. Send the input in parts.",
                    info->max_allocation);
    case GPU_TIMED_OUT:
        return fail(failure, FAILURE_TIMED_OUT,
                    "The work took longer than --timeout allows. Use the default algorithm, send "
                    "a smaller input, or raise the flag.");
    case GPU_CANCELLED:
        return fail(failure, FAILURE_CANCELLED, "The client left before the work was done.");
    case GPU_CUT_SHORT:
        return fail(failure, FAILURE_INTERNAL,
                    "The software driver cut a shader's loop short, so the answer was discarded. "
                    "Use a GPU, a newer Mesa or another algorithm.");
    case GPU_LOST:
        return fail(failure, FAILURE_DEVICE_LOST,
                    "The device was lost or stopped answering. Try again after the restart.");
    default:
        return fail(failure, FAILURE_INTERNAL, "The Vulkan driver refused a call.");
    }
}

bool task_end(struct task *task)
{
    enum gpu_status status = gpu_end(task->run, task->timing);
    task->run = NULL;
    arena_refund(task->arena, task->charged);
    struct failure *failure = task->arena->failure;
    return explain(status, gpu_describe(task->device), failure) &&
           check_edges(task->job->graph, task->first_bad_edge, failure);
}

void *task_download(struct task *task, gpu_address from, uint64_t bytes)
{
    void *to = gpu_ok(task->run) ? arena_alloc_staged(task->arena, bytes) : NULL;
    if (!to)
        gpu_fail(task->run, GPU_NO_HOST_MEMORY);
    gpu_download(task->run, to, from, bytes);
    return to;
}

struct array *task_add_elements(struct task *task, const char *name, enum dtype dtype,
                                gpu_address from)
{
    void *data = task_download(task, from, (uint64_t)task->element_count * dtypes[dtype].size);
    struct array *array =
        add_array(task->result, name, ARRAY_PER_ELEMENT, dtype, data, task->element_count, 0);
    const struct raster *raster = task->job->raster;
    if (raster) {
        array->rank = raster->rank;
        for (unsigned axis = 0; axis < raster->rank; axis++)
            array->shape[axis] = raster->shape[axis];
    }
    return array;
}

void add_scalar(struct result *result, const char *name, int64_t value)
{
    result->scalars[result->scalar_count++] = (struct scalar){name, value};
}

struct array *add_array(struct result *result, const char *name, enum array_role role,
                        enum dtype dtype, const void *data, uint64_t rows, uint64_t columns)
{
    struct array *array = &result->arrays[result->array_count++];
    *array = (struct array){.name = name,
                            .role = role,
                            .dtype = dtype,
                            .rank = columns ? 2 : 1,
                            .shape = {rows, columns},
                            .data = data};
    return array;
}

bool job_run(struct gpu_device *device, const struct job *job, struct arena *arena,
             struct result *result, struct gpu_timing *timing)
{
    *result = (struct result){0};
    struct task task = {
        .device = device, .job = job, .arena = arena, .result = result, .timing = timing};
    return algorithm_route(job->algorithm) == ROUTE_LABEL ? label_task(&task) : search_task(&task);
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
