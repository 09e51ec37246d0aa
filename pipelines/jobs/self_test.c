// Known answers, to prove that the device and its driver work before any caller relies on them.
#include <string.h>

#include "pipelines/question/job.h"

enum { SIDE = 288, PIXELS = SIDE * SIDE, CHAIN = 300 }; // larger than a tile and a workgroup

static bool gives(struct gpu_device *device, const struct job *job, const int32_t *expected,
                  struct arena *arena)
{
    struct result result;
    struct gpu_timing timing;
    if (!job_run(device, job, arena, &result, &timing))
        return false;
    const struct array *found = &result.arrays[0];
    return memcmp(found->data, expected, array_size(found) * sizeof *expected) == 0 ||
           failure_set(arena->failure, FAILURE_INTERNAL,
                       "%s gave a wrong answer to its self-test on %s.", job->algorithm->name,
                       gpu_describe(device)->name);
}

// Stripes down the even columns, each a component.
static bool labels_stripes(struct gpu_device *device, const struct algorithm *algorithm,
                           struct arena *arena)
{
    uint8_t *pixels = arena_alloc(arena, PIXELS);
    int32_t *labels = arena_alloc(arena, PIXELS * sizeof *labels);
    if (!pixels || !labels)
        return false;
    for (int i = 0; i < PIXELS; i++) {
        pixels[i] = i % 2 == 0;
        labels[i] = pixels[i] ? i % SIDE / 2 + 1 : 0;
    }
    struct raster raster = {
        .pixels = pixels, .dtype = DTYPE_UINT8, .rank = 2, .shape = {SIDE, SIDE}};
    struct job job = {.kind = JOB_LABEL,
                      .algorithm = algorithm,
                      .raster = &raster,
                      .fields = FIELD_LABELS,
                      .connectivity = 4};
    return gives(device, &job, labels, arena);
}

// Two chains, of the even vertices and of the odd ones.
static bool follows_chains(struct gpu_device *device, const struct algorithm *algorithm,
                           struct arena *arena)
{
    bool labels = algorithm_job(algorithm) == JOB_LABEL;
    int32_t ends[CHAIN][2], expected[CHAIN];
    for (int v = 0; v < CHAIN; v++) {
        ends[v][0] = v;
        ends[v][1] = v + 2;
        expected[v] = labels ? v % 2 : v % 2 ? -1 : v / 2;
    }
    struct graph graph = {
        .ends = ends, .dtype = DTYPE_INT32, .vertex_count = CHAIN, .edge_count = CHAIN - 2};
    const uint32_t source = 0;
    struct job job = {.kind = algorithm_job(algorithm),
                      .algorithm = algorithm,
                      .graph = &graph,
                      .fields = labels ? FIELD_LABELS : FIELD_DISTANCES,
                      .search = {.sources = &source, .source_count = 1}};
    return gives(device, &job, expected, arena);
}

bool job_self_test(struct gpu_device *device, struct failure *failure)
{
    struct budget budget = {.limit = UINT64_MAX};
    struct arena arena = {.budget = &budget, .failure = failure};
    bool passed = true, images = false, graphs = false, searches = false;
    for (const struct algorithm *const *each = algorithms; passed && *each; each++) {
        const struct algorithm *algorithm = *each;
        if (algorithm->label_image && !images)
            passed = images = labels_stripes(device, algorithm, &arena);
        else if (algorithm->label_graph && !graphs)
            passed = graphs = follows_chains(device, algorithm, &arena);
        else if (algorithm->search_graph && !searches)
            passed = searches = follows_chains(device, algorithm, &arena);
    }
    arena_release(&arena);
    return passed;
}
