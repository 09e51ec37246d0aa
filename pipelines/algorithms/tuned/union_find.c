// Connected components of a graph, by lock-free union-find.
//
// Most edges of a dense graph join what is joined already. So a sample is linked first and the
// giant component marked, after which such an edge costs two cached loads. A resident graph has
// rows, and can skip its giant component's edges without reading them: Afforest (Sutton, Ben-Nun
// and Barak, "Optimizing Parallel Graph Connectivity Computation via Subgraph Sampling", IPDPS
// 2018).
#include "pipelines/algorithms/algorithm.h"
#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/union_find/args.h"

enum { EDGE_BLOCK = 256, SAMPLED_EDGES_PER_VERTEX = 2 };

static const struct gpu_kernel make_roots = {.name = "make_roots",
                                             .shader = &shader_union_find_make_roots};
static const struct gpu_kernel link_sample = {.name = "link_sample",
                                              .shader = &shader_union_find_link_edges,
                                              .group_size = EDGE_BLOCK,
                                              .resumable = true};
static const struct gpu_kernel link_edges = {.name = "link_edges",
                                             .shader = &shader_union_find_link_edges,
                                             .group_size = EDGE_BLOCK,
                                             .resumable = true};
static const struct gpu_kernel link_sparse = {.name = "link_edges",
                                              .shader = &shader_union_find_link_edges,
                                              .group_size = EDGE_BLOCK,
                                              .constants = {true},
                                              .resumable = true};
static const struct gpu_kernel link_outside_giant = {.name = "link_edges",
                                                     .shader =
                                                         &shader_union_find_link_outside_giant,
                                                     .group_size = SAMPLE_BLOCK / EDGES_EACH,
                                                     .resumable = true};
static const struct gpu_kernel mark_giant = {.name = "mark_giant",
                                             .shader = &shader_union_find_mark_giant};
static const struct gpu_kernel flatten = {
    .name = "flatten", .shader = &shader_union_find_flatten, .resumable = true};
static const struct gpu_kernel link_first_neighbours = {
    .name = "link_first_neighbours",
    .shader = &shader_union_find_link_first_neighbours,
    .resumable = true};
static const struct gpu_kernel find_giant = {.name = "find_giant",
                                             .shader = &shader_union_find_find_giant};
static const struct gpu_kernel link_other_neighbours = {
    .name = "link_other_neighbours",
    .shader = &shader_union_find_link_other_neighbours,
    .resumable = true};

static void link_edge_list(struct gpu_run *run, struct union_args args, uint32_t sample_stride)
{
    if (sample_stride <= 1) {
        gpu_dispatch_groups(run, !gpu_run_suits_few_threads(run) ? &link_sparse : &link_edges,
                            &args, args.group_count);
        return;
    }
    uint64_t bitmap_words = divide_up(args.vertex_count, 32);
    args.in_giant = gpu_alloc_words(run, bitmap_words);
    args.block_stride = sample_stride;
    uint64_t blocks = divide_up(args.edge_count, SAMPLE_BLOCK);
    args.group_count = (uint32_t)divide_up(blocks, sample_stride) * (SAMPLE_BLOCK / EDGE_BLOCK);
    gpu_dispatch_groups(run, &link_sample, &args, args.group_count);
    gpu_dispatch(run, &flatten, &args, args.vertex_count);
    gpu_dispatch_groups(run, &find_giant, &args, 1);
    gpu_dispatch(run, &mark_giant, &args, bitmap_words);
    gpu_dispatch_groups(run, &link_outside_giant, &args, blocks);
}

static void link_rows(struct gpu_run *run, struct union_args args, const struct device_graph *graph)
{
    args.offsets = graph->out.offsets;
    args.neighbours = graph->out.neighbours;
    gpu_dispatch(run, &link_first_neighbours, &args, args.vertex_count);
    gpu_dispatch(run, &flatten, &args, args.vertex_count);
    gpu_dispatch_groups(run, &find_giant, &args, 1);
    gpu_dispatch(run, &link_other_neighbours, &args, args.vertex_count);
    if (graph->directed) {
        args.offsets = graph->in.offsets;
        args.neighbours = graph->in.neighbours;
        gpu_dispatch(run, &link_other_neighbours, &args, args.vertex_count);
    }
    gpu_dispatch_indirect(run, &link_edges, &args, args.plan + PLAN_DISPATCH * sizeof(uint32_t));
}

static void label_graph(struct gpu_run *run, const struct device_graph *graph,
                        struct labelling *out)
{
    uint32_t new_edges = graph->edge_count - graph->edges_seen;
    struct union_args args = {.parents = graph->forest ? graph->forest
                                                       : gpu_alloc_words(run, graph->vertex_count),
                              .plan = gpu_alloc_words(run, PLAN_WORDS),
                              .edges = graph->edges + graph->edges_seen * sizeof(uint64_t),
                              .first_bad_edge = graph->first_bad_edge,
                              .vertex_count = graph->vertex_count,
                              .edge_count = new_edges,
                              .block_stride = 1,
                              .group_count = (uint32_t)divide_up(new_edges, EDGE_BLOCK)};
    uint32_t sample_stride = new_edges / graph->vertex_count / SAMPLED_EDGES_PER_VERTEX;
    if (graph->edges_seen == 0)
        gpu_dispatch(run, &make_roots, &args, divide_up(graph->vertex_count, 4));
    if (graph->in.offsets && sample_stride > 1)
        link_rows(run, args, graph);
    else
        link_edge_list(run, args, sample_stride);
    number_forest(run, args.parents, graph->vertex_count, FOREST_OF_GRAPH, out);
    out->iterations = 1;
}

const struct algorithm union_find_algorithm = {
    .name = "union-find",
    .summary = "Lock-free union-find on the edge list; Afforest on a resident graph's rows.",
    .source = "Skerry; Afforest is by Sutton, Ben-Nun and Barak (2018)",
    .kernels = (const char *const[]){"make_roots", "link_sample", "flatten", "link_edges",
                                     "link_first_neighbours", "find_giant", "mark_giant",
                                     "link_other_neighbours", NULL},
    .label_graph = label_graph,
};
