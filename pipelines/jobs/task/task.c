// What every job shares: its run on the device, its input and its failures.
#include "pipelines/jobs/task/task.h"

#include <inttypes.h>

#include "pipelines/gpu/exchange.h"
#include "pipelines/jobs/task/resident.h"

void task_begin(struct task *task)
{
    task->run = gpu_begin(task->device, task->arena, task->job->profile);
}

void task_load_input(struct task *task, struct gpu_persistent *persistent)
{
    const struct job *job = task->job;
    task->first_bad_edge = NO_BAD_EDGE;
    if (job->raster) {
        task->image = upload_image(task->run, job);
    } else if (job->resident) {
        task->graph = job->resident->graph;
    } else {
        task->graph = upload_graph(task->run, job->graph, persistent);
        gpu_download(task->run, &task->first_bad_edge, task->graph.first_bad_edge,
                     sizeof task->first_bad_edge);
    }
    task->element_count = job->raster ? task->image.count : task->graph.vertex_count;
}

bool explain_status(enum gpu_status status, const struct gpu_info *info, struct failure *failure)
{
    switch (status) {
    case GPU_OK:
        return failure->kind == FAILURE_NONE;
    case GPU_NO_DEVICE_MEMORY:
        return failure_set(
            failure, FAILURE_DEVICE_FULL,
            "The device has too little memory for this request, even with no other running. Delete "
            "resident graphs, free what else is on the device, or send a smaller input.");
    case GPU_DEVICE_MEMORY_BUSY:
        return failure_set(failure, FAILURE_MEMORY_BUSY,
                           "Other requests hold the device's memory. Try again.");
    case GPU_NO_HOST_MEMORY:
        return failure_set(failure, FAILURE_MEMORY_BUSY,
                           "The host has too little free memory for this request. Try again.");
    case GPU_TOO_LARGE:
        return failure_set(failure, FAILURE_TOO_LARGE,
                           "This request needs a larger array than the device's limit of %" PRIu64
                           " bytes, which no flag can raise. Send the input in parts.",
                           info->max_allocation);
    case GPU_TIMED_OUT:
        return failure_caused(
            failure, FAILURE_TIMED_OUT, CAUSE_TIME_LIMIT,
            "The work took longer than is allowed. Use the default algorithm, or send "
            "a smaller input.");
    case GPU_CANCELLED:
        return failure_set(failure, FAILURE_CANCELLED, "The client left before the work was done.");
    case GPU_CUT_SHORT:
        return failure_set(
            failure, FAILURE_INTERNAL,
            "The software driver cut a shader's loop short, so the answer was discarded. "
            "Use a GPU, a newer Mesa or another algorithm.");
    case GPU_LOST:
        return failure_set(
            failure, FAILURE_DEVICE_LOST,
            "The device was lost or stopped answering. Try again after the restart.");
    case GPU_CUDA_REFUSED:
        return failure_set(
            failure, FAILURE_IMPOSSIBLE,
            "CUDA's driver is missing, or would not copy or share this tensor. Check "
            "the tensor's device, address and stream, and that no earlier kernel failed.");
    default:
        return failure_set(failure, FAILURE_INTERNAL, "The Vulkan driver refused a call.");
    }
}

// The message quotes the edge, so the host needs to see it.
static bool blame_edge(const struct task *task)
{
    struct arena *arena = task->arena;
    struct graph graph = *task->job->graph;
    if (gpu_exchange_holds(arena->exchange, graph.ends)) {
        uint64_t bytes = (uint64_t)2 * graph.edge_count * dtypes[graph.dtype].size;
        void *ends = arena_alloc(arena, bytes);
        if (!ends || !explain_status(gpu_exchange_fetch(arena->exchange, ends, graph.ends, bytes),
                                     gpu_describe(task->device), arena->failure))
            return false;
        graph.ends = ends;
    }
    return check_edges(&graph, task->first_bad_edge, arena->failure);
}

bool task_end(struct task *task)
{
    enum gpu_status status = gpu_end(task->run, task->timing);
    task->run = NULL;
    return explain_status(status, gpu_describe(task->device), task->arena->failure) &&
           (task->first_bad_edge == NO_BAD_EDGE || blame_edge(task));
}

void *task_download(struct task *task, gpu_address from, uint64_t bytes)
{
    void *to = gpu_ok(task->run) ? arena_alloc_staged(task->arena, bytes) : NULL;
    if (!to)
        gpu_fail(task->run, GPU_NO_HOST_MEMORY);
    gpu_download(task->run, to, from, bytes);
    return to;
}

void *task_deliver(struct task *task, gpu_address from, uint64_t bytes)
{
    return bytes && gpu_keeps_results(task->run) ? gpu_keep(task->run, from, bytes)
                                                 : task_download(task, from, bytes);
}

struct array *task_add_elements(struct task *task, const char *name, enum dtype dtype,
                                gpu_address from)
{
    void *data = task_deliver(task, from, (uint64_t)task->element_count * dtypes[dtype].size);
    struct array *array = result_add_array(task->result, name, ARRAY_PER_ELEMENT, dtype, data,
                                           task->element_count, 0);
    const struct raster *raster = task->job->raster;
    if (raster) {
        array->rank = raster->rank;
        for (unsigned axis = 0; axis < raster->rank; axis++)
            array->shape[axis] = raster->shape[axis];
    }
    return array;
}

void *task_add_column(struct task *task, const char *name, enum dtype dtype, uint32_t rows,
                      unsigned axes)
{
    // Staged for being pooled: fresh pages would cost more than filling them.
    void *data =
        arena_alloc_staged(task->arena, (size_t)rows * (axes ? axes : 1) * dtypes[dtype].size);
    result_add_array(task->result, name, ARRAY_STATS, dtype, data, rows, axes);
    return data;
}
