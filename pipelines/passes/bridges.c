// Bridges by Tarjan and Vishkin's method ("An Efficient Parallel Biconnectivity Algorithm", SIAM
// Journal on Computing, 1985). Any spanning forest will do. Its Euler tours put each subtree in one
// range of places, and an edge of the forest is a bridge if no other edge leaves the range below
// it. The number of passes grows with the logarithm of the graph's size, however deep the trees
// are.
#include "pipelines/passes/bridges.h"

#include "pipelines/passes/numbering.h"
#include "shaders.h"
#include "shaders/bridges/args.h"

enum { PAIR_BYTES = 2 * sizeof(uint32_t) };

static const struct gpu_kernel plant = {.name = "plant_forest", .shader = &shader_bridges_plant};
static const struct gpu_kernel span = {
    .name = "span_forest", .shader = &shader_bridges_span, .resumable = true};
static const struct gpu_kernel list_arcs = {.name = "list_arcs",
                                            .shader = &shader_bridges_link_tour};
static const struct gpu_kernel link_tours = {
    .name = "link_tours", .shader = &shader_bridges_link_tour, .constants = {true}};
static const struct gpu_kernel jump = {.name = "rank_tours", .shader = &shader_bridges_jump};
static const struct gpu_kernel measure_tours = {.name = "measure_tours",
                                                .shader = &shader_bridges_place};
static const struct gpu_kernel place_vertices = {
    .name = "place_in_tours", .shader = &shader_bridges_place, .constants = {true}};
static const struct gpu_kernel reach = {.name = "note_reaches", .shader = &shader_bridges_reach};
static const struct gpu_kernel merge_reaches = {.name = "merge_reaches",
                                                .shader = &shader_bridges_merge_reaches};
static const struct gpu_kernel judge = {.name = "judge_bridges", .shader = &shader_bridges_judge};

static struct span_args span_forest(struct gpu_run *run, const struct device_graph *graph)
{
    struct span_args args = {.edges = edge_source_of(graph),
                             .parents = gpu_alloc_words(run, graph->vertex_count),
                             .owned = gpu_alloc_words(run, graph->vertex_count),
                             .flags = gpu_alloc_filled(run, graph->edge_count + 1ULL, 0)};
    gpu_dispatch(run, &plant, &args, graph->vertex_count);
    gpu_dispatch(run, &span, &args, graph->edge_count);
    gpu_free(run, args.parents);
    return args;
}

// Returns links that each lead to the end of their tour. Small trees take few rounds.
static gpu_address rank_tours(struct gpu_run *run, gpu_address links, uint64_t arc_count)
{
    struct jump_args args = {links, gpu_alloc(run, arc_count * PAIR_BYTES),
                             gpu_alloc_words(run, 1)};
    do {
        gpu_fill(run, args.unfinished, 1, 0);
        gpu_dispatch(run, &jump, &args, arc_count);
        args = (struct jump_args){args.jumped, args.links, args.unfinished};
    } while (gpu_read_word(run, args.unfinished));
    gpu_free(run, args.jumped);
    return args.links;
}

static struct place_args lay_out_tours(struct gpu_run *run, const struct device_graph *graph,
                                       gpu_address owned)
{
    uint32_t count = graph->vertex_count;
    uint64_t arc_count = 2ULL * count;
    struct tour_args tours = {.ends = graph->edges,
                              .owned = owned,
                              .first_arcs = gpu_alloc_filled(run, count, UINT32_MAX),
                              .next_arcs = gpu_alloc_words(run, arc_count),
                              .links = gpu_alloc(run, arc_count * PAIR_BYTES)};
    gpu_dispatch(run, &list_arcs, &tours, arc_count);
    gpu_dispatch(run, &link_tours, &tours, arc_count);
    gpu_free(run, tours.next_arcs);
    struct place_args args = {.owned = owned,
                              .first_arcs = tours.first_arcs,
                              .links = rank_tours(run, tours.links, arc_count)};
    args.starts = gpu_alloc_words(run, count + 1ULL);
    args.places = gpu_alloc_words(run, count);
    gpu_dispatch(run, &measure_tours, &args, count);
    prefix_sum_in_place(run, args.starts, count);
    gpu_dispatch(run, &place_vertices, &args, count);
    gpu_free(run, args.first_arcs);
    return args;
}

// Returns all the levels, up to one of a single entry.
static gpu_address find_reaches(struct gpu_run *run, const struct device_graph *graph,
                                gpu_address flags, gpu_address places)
{
    uint64_t place_count = 2ULL * graph->vertex_count, entries = 1;
    for (uint64_t size = place_count; size > 1; size = divide_up(size, REACH_FAN))
        entries += size;
    struct reach_args args = {edge_source_of(graph), flags, places,
                              gpu_alloc_filled(run, 2 * entries, UINT32_MAX)};
    gpu_dispatch(run, &reach, &args, graph->edge_count);
    gpu_address below = args.reaches;
    for (uint64_t size = place_count; size > 1; size = divide_up(size, REACH_FAN)) {
        struct level_of_reaches_args level = {below, below + size * PAIR_BYTES, (uint32_t)size};
        gpu_dispatch(run, &merge_reaches, &level, divide_up(size, REACH_FAN));
        below = level.above;
    }
    return args.reaches;
}

struct device_graph select_bridges(struct gpu_run *run, const struct device_graph *graph,
                                   gpu_address labels)
{
    struct span_args forest = span_forest(run, graph);
    struct place_args tours = lay_out_tours(run, graph, forest.owned);
    struct judge_args args = {.ends = graph->edges,
                              .owned = forest.owned,
                              .starts = tours.starts,
                              .labels = labels,
                              .flags = forest.flags,
                              .links = tours.links,
                              .reaches = find_reaches(run, graph, forest.flags, tours.places)};
    gpu_dispatch(run, &judge, &args, graph->vertex_count);
    gpu_address scratch[] = {forest.owned, tours.starts, tours.places, tours.links, args.reaches};
    for (size_t i = 0; i < sizeof scratch / sizeof *scratch; i++)
        gpu_free(run, scratch[i]);
    return select_edges(run, graph, forest.flags);
}
