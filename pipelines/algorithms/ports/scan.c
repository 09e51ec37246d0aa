// Searches a graph level by level with a flag for each vertex. A prefix sum over the frontier's
// flags packs its vertices into a list, so that expanding wastes no invocation. Every level
// visits all the flags, which makes a graph of many levels slow.
//
// After Harish and Narayanan, "Accelerating Large Graph Algorithms on the GPU Using CUDA" (2007),
// as the program shrubb/cuda-bfs extends it.
#include "pipelines/algorithms/algorithm.h"
#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/scan/args.h"

static const struct gpu_kernel bfs_start = {.name = "bfs_start", .shader = &shader_scan_bfs_start};
static const struct gpu_kernel bfs_update = {.name = "bfs_update",
                                             .shader = &shader_scan_bfs_update};
static const struct gpu_kernel prescan = {
    .name = "prescan", .shader = &shader_scan_prescan, .group_size = SCAN_BLOCK / 2};
static const struct gpu_kernel uniform_add = {.name = "uniform_add",
                                              .shader = &shader_scan_uniform_add};
static const struct gpu_kernel compact = {.name = "compact", .shader = &shader_scan_compact};

// `scratch` holds this level's block totals, and after them those of the levels above.
// NOLINTNEXTLINE(misc-no-recursion): four levels cover any 32-bit count
static void prefix_sum(struct gpu_run *run, gpu_address values, gpu_address sums, uint32_t count,
                       gpu_address scratch)
{
    struct prefix_sum_args args = {
        .values = values, .sums = sums, .block_totals = scratch, .count = count};
    uint32_t blocks = (uint32_t)divide_up(count, SCAN_BLOCK);
    gpu_dispatch_groups(run, &prescan, &args, blocks);
    if (blocks == 1)
        return;
    prefix_sum(run, scratch, scratch, blocks, scratch + sizeof(uint32_t) * blocks);
    gpu_dispatch(run, &uniform_add, &args, count);
}

static void search_scan(struct gpu_run *run, const struct device_graph *graph,
                        struct search *search)
{
    // A lone invocation is slow on a GPU, and a dispatch on a software driver.
    bool software = gpu_run_info(run)->software;
    const struct gpu_kernel bfs_expand = {.name = "bfs_expand",
                                          .shader = &shader_scan_bfs_expand,
                                          .constants = {software ? 49152 : 4096, software ? 1 : 8}};
    uint32_t vertices = graph->vertex_count, flags = vertices + 1;
    struct scan_args args = {.offsets = graph->out.offsets,
                             .neighbours = graph->out.neighbours,
                             .distances = search->distances,
                             .frontier = gpu_alloc_filled(run, flags, 0),
                             .next = gpu_alloc_filled(run, vertices, 0),
                             .visited = gpu_alloc_filled(run, vertices, 0),
                             .places = gpu_alloc_words(run, flags),
                             .active_list = gpu_alloc_words(run, vertices),
                             .resume_at = gpu_alloc_filled(run, vertices, 0),
                             .status = gpu_alloc_filled(run, SCAN_STATUS_WORDS, 0),
                             .target = search->target};
    gpu_address scratch = gpu_alloc_words(run, 2 * divide_up(flags, SCAN_BLOCK));
    copy_words(run, args.active_list, search->sources, search->source_count);
    gpu_dispatch(run, &bfs_start, &args, search->source_count);

    uint32_t status[SCAN_STATUS_WORDS] = {[SCAN_ACTIVE_COUNT] = search->source_count}, level = 0;
    while (gpu_ok(run) && level < search->max_depth && !status[SCAN_TERMINATE] &&
           !status[SCAN_FOUND_TARGET]) {
        gpu_dispatch(run, &bfs_expand, &args, status[SCAN_ACTIVE_COUNT]);
        gpu_fill(run, args.status + sizeof(uint32_t) * SCAN_TERMINATE, 1, 1);
        gpu_dispatch(run, &bfs_update, &args, vertices);
        prefix_sum(run, args.frontier, args.places, flags, scratch);
        gpu_dispatch(run, &compact, &args, vertices);
        gpu_read(run, status, args.status, sizeof status);
        if (status[SCAN_UNFINISHED]) { // the list now holds just the hubs with edges left
            gpu_fill(run, args.status + sizeof(uint32_t) * SCAN_UNFINISHED, 1, 0);
            status[SCAN_TERMINATE] = false;
        } else {
            level++;
        }
    }
    search->iterations = level;
}

const struct algorithm scan_algorithm = {
    .name = "scan",
    .summary = "Frontier flags, packed into a list at each level by a prefix sum.",
    .source = "Harish and Narayanan (2007); shrubb/cuda-bfs",
    .kernels = (const char *const[]){"bfs_start", "bfs_expand", "bfs_update", "prescan",
                                     "uniform_add", "compact", NULL},
    .search_graph = search_scan,
};
