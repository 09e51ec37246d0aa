// Strongly connected components, by contracting cycles in a shrinking list of edges.
//
// Vertices that are shown to reach each other are united in a forest, and edges that can lie on no
// cycle are dropped, until none is left. Any pass may stop early and lose only time.
//  - In a dense graph, a search each way from a pivot contracts most of the giant component.
//  - Trimming drops the edges out of sources and into sinks.
//  - Random labels spread both ways, as in ECL-SCC (Alabandi, Sands, Biros and Burtscher, "A GPU
//    Algorithm for Detecting Strongly Connected Components", SC 2023). Here cycles contract while
//    they spread, and a round that is slow to settle starts again on what is left, with new labels.
#include "pipelines/algorithms/algorithm.h"
#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/strong/args.h"

enum {
    WORD = sizeof(uint32_t),
    DENSE_DEGREE = 4,
    // A pass multiplies what a random graph's pivot has reached by about e to the mean degree.
    PIVOT_PASSES_BY_DEGREE = 24,
    TRIMS_AT_ONCE = 2,
    SPREADS_AT_ONCE = 4, // between round trips, and in the first round
    PASSES_BEFORE_CHASING = 32,
};

static const struct gpu_kernel reach = {.name = "reach_from_pivot", .shader = &shader_strong_reach};
static const struct gpu_kernel find_pivot_root = {.name = "find_pivot_root",
                                                  .shader = &shader_strong_find_pivot_root};
static const struct gpu_kernel plant = {.name = "plant_forest", .shader = &shader_strong_plant};
static const struct gpu_kernel enter = {.name = "list_open_edges", .shader = &shader_strong_enter};
static const struct gpu_kernel rename_ends = {
    .name = "rename_ends", .shader = &shader_strong_rename, .resumable = true};
static const struct gpu_kernel trim = {.name = "trim_edges", .shader = &shader_strong_trim};
static const struct gpu_kernel spread = {
    .name = "spread_labels", .shader = &shader_strong_spread, .resumable = true};
static const struct gpu_kernel chase = {.name = "chase_labels",
                                        .shader = &shader_strong_spread,
                                        .constants = {true},
                                        .resumable = true};

// Plants the forest, and returns how many edges it left open, in args->edges.
static uint32_t contract_around_pivot(struct gpu_run *run, const struct device_graph *graph,
                                      struct strong_args *args)
{
    uint64_t words = divide_up(graph->vertex_count, VERTICES_PER_WORD);
    struct pivot_args pivot = {.edges = graph->edges,
                               .first_bad_edge = graph->first_bad_edge,
                               .reached = gpu_alloc_filled(run, words + 1, 0),
                               .parents = args->parents,
                               .kept = gpu_alloc_words(run, (uint64_t)2 * graph->edge_count),
                               .vertex_count = graph->vertex_count,
                               .edge_count = graph->edge_count};
    pivot.kept_count = pivot.reached + words * WORD;
    uint32_t degree = graph->edge_count / graph->vertex_count;
    if (degree >= DENSE_DEGREE) {
        for (uint32_t pass = 0; pass < 2 || pass * degree < PIVOT_PASSES_BY_DEGREE; pass++)
            gpu_dispatch(run, &reach, &pivot, graph->edge_count);
        pivot.root = gpu_alloc_filled(run, 1, UINT32_MAX);
        gpu_dispatch(run, &find_pivot_root, &pivot, words);
    }
    gpu_dispatch(run, &plant, &pivot, graph->vertex_count);
    gpu_dispatch(run, &enter, &pivot, divide_up(graph->edge_count, KEPT_AT_ONCE));
    args->edges = pivot.kept;
    return gpu_read_word(run, pivot.kept_count);
}

static bool shrank_well(uint32_t before, uint32_t after)
{
    return after < before - before / 4;
}

// Trims for as long as that pays, and returns how many edges are left.
static uint32_t prune(struct gpu_run *run, struct strong_args *args, gpu_address counts,
                      uint32_t count)
{
    args->pass += 2; // so that no older stamp is taken for one of the last pass
    gpu_dispatch(run, &rename_ends, args, count);
    uint32_t before;
    do {
        gpu_fill(run, counts, 1, count);
        gpu_fill(run, counts + WORD, TRIMS_AT_ONCE, 0);
        for (uint64_t i = 0; i < TRIMS_AT_ONCE; i++) {
            args->pass++;
            args->count = counts + i * WORD;
            args->kept_count = args->count + WORD;
            gpu_dispatch(run, &trim, args, divide_up(count, KEPT_AT_ONCE));
            gpu_address emptied = args->edges;
            args->edges = args->kept;
            args->kept = emptied;
        }
        before = count;
        count = gpu_read_word(run, args->kept_count);
    } while (count > 0 && shrank_well(before, count));
    return count;
}

// Says whether the marks settled within so many passes.
static bool spread_with(struct gpu_run *run, const struct gpu_kernel *kernel,
                        const struct strong_args *args, uint32_t count, uint64_t patience,
                        uint64_t *passes)
{
    for (uint64_t done = 0; done < patience; done += SPREADS_AT_ONCE) {
        for (unsigned pass = 1; pass <= SPREADS_AT_ONCE; pass++) {
            if (pass == SPREADS_AT_ONCE)
                gpu_fill(run, args->changed, 1, 0);
            gpu_dispatch(run, kernel, args, count);
        }
        *passes += SPREADS_AT_ONCE;
        if (!gpu_read_word(run, args->changed))
            return true;
    }
    return false;
}

// Labels that are still on their way after many passes have found no short cut, and move one edge
// a pass. Rows let an invocation follow one for hundreds.
static bool spread_labels(struct gpu_run *run, const struct device_graph *graph,
                          struct strong_args args, uint32_t count, uint64_t patience,
                          uint64_t *passes)
{
    uint64_t plain = patience < PASSES_BEFORE_CHASING ? patience : PASSES_BEFORE_CHASING;
    bool settled = spread_with(run, &spread, &args, count, plain, passes);
    if (settled || plain == patience)
        return settled;
    struct device_graph left = {.vertex_count = graph->vertex_count,
                                .edge_count = count,
                                .edges = args.edges,
                                .first_bad_edge = graph->first_bad_edge};
    struct csr out = build_csr(run, &left, true, false, NULL);
    struct csr in = build_csr(run, &left, false, true, NULL);
    args.out_offsets = out.offsets;
    args.out_neighbours = out.neighbours;
    args.in_offsets = in.offsets;
    args.in_neighbours = in.neighbours;
    settled = spread_with(run, &chase, &args, count, patience - plain, passes);
    gpu_free(run, out.offsets);
    gpu_free(run, out.neighbours);
    gpu_free(run, in.offsets);
    gpu_free(run, in.neighbours);
    return settled;
}

static void label_strong(struct gpu_run *run, const struct device_graph *graph,
                         struct labelling *out)
{
    struct strong_args args = {.parents = gpu_alloc_words(run, graph->vertex_count)};
    uint32_t count = contract_around_pivot(run, graph, &args);
    if (count > 0) {
        gpu_address counts = gpu_alloc_words(run, TRIMS_AT_ONCE + 1);
        args.kept = gpu_alloc_words(run, (uint64_t)2 * count);
        args.marks = gpu_alloc_filled(run, (uint64_t)2 * graph->vertex_count, 0);
        args.stamps = gpu_alloc_filled(run, (uint64_t)2 * graph->vertex_count, 0);
        args.changed = gpu_alloc_filled(run, 1, 0);
        count = prune(run, &args, counts, count);
        for (uint64_t patience = SPREADS_AT_ONCE; count > 0;) {
            args.seed = args.seed * 0x2545f491 % (1U << 30) + 1; // no label may be 0
            args.cuts = spread_labels(run, graph, args, count, patience, &out->iterations);
            uint32_t before = count;
            count = prune(run, &args, counts, count);
            if (!args.cuts && !shrank_well(before, count))
                patience *= 2;
        }
    }
    gpu_free(run, args.edges);
    gpu_free(run, args.kept);
    gpu_free(run, args.marks);
    gpu_free(run, args.stamps);
    number_forest(run, args.parents, graph->vertex_count, FOREST_OF_GRAPH, out);
    gpu_free(run, args.parents);
}

const struct algorithm strong_algorithm = {
    .name = "contract",
    .summary = "Strong components: a pivot's search, trimming, and labels that contract cycles.",
    .source = "Skerry; labels spread as in ECL-SCC, by Alabandi, Sands, Biros and Burtscher (2023)",
    .kernels = (const char *const[]){"reach_from_pivot", "find_pivot_root", "plant_forest",
                                     "list_open_edges", "rename_ends", "trim_edges",
                                     "spread_labels", "chase_labels", NULL},
    .label_strong = label_strong,
};
