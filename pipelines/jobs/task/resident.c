#include "pipelines/jobs/task/resident.h"

#include <inttypes.h>
#include <stdlib.h>

#include "pipelines/jobs/task/task.h"

// Resident graphs must leave room for the requests that query them.
static bool claim_room(struct resident_graph *resident, struct gpu_device *device,
                       struct failure *failure)
{
    uint64_t bytes = resident->memory.bytes, room = gpu_describe(device)->memory_bytes / 4 * 3;
    resident->counted = bytes;
    return gpu_count_resident(device, (int64_t)bytes) <= room ||
           failure_caused(failure, FAILURE_DEVICE_FULL, CAUSE_RESIDENT_GRAPHS,
                          "This graph needs %" PRIu64
                          " bytes of the device, and resident graphs may take "
                          "%" PRIu64 " in all.",
                          bytes, room);
}

struct resident_graph *resident_graph_create(struct gpu_device *device, const struct graph *graph,
                                             struct gpu_persistent *loaded, struct arena *arena,
                                             struct gpu_timing *timing)
{
    struct resident_graph *resident = calloc(1, sizeof *resident);
    if (!resident) {
        failure_set(arena->failure, FAILURE_MEMORY_BUSY, "The host has no memory free. Try again.");
        return NULL;
    }
    resident->memory = *loaded;
    *loaded = (struct gpu_persistent){0};
    struct job job = {.graph = graph};
    struct task task = {.device = device, .job = &job, .arena = arena, .timing = timing};
    task_begin(&task);
    task_load_input(&task, &resident->memory);
    build_rows(task.run, &task.graph, &resident->memory);
    resident->graph = task.graph;
    resident->graph.first_bad_edge = 0; // the run's memory; a graph that is kept has no bad edge
    if (task_end(&task) && claim_room(resident, device, arena->failure))
        return resident;
    resident_graph_destroy(device, resident);
    return NULL;
}

uint64_t resident_graph_bytes(const struct resident_graph *graph)
{
    return graph->memory.bytes;
}

void resident_graph_destroy(struct gpu_device *device, struct resident_graph *graph)
{
    if (!graph)
        return;
    gpu_count_resident(device, -(int64_t)graph->counted);
    gpu_persistent_release(device, &graph->memory);
    free(graph);
}
