#include "pipelines/passes/edge_lists.h"

#include "pipelines/passes/numbering.h"
#include "pipelines/passes/sort.h"
#include "pipelines/passes/weights.h"
#include "shaders.h"

static const struct gpu_kernel copy_selected = {.name = "select_edges",
                                                .shader = &shader_edges_select_edges};
static const struct gpu_kernel split_ends = {.name = "split_ends",
                                             .shader = &shader_edges_split_ends};
static const struct gpu_kernel key_ends = {.name = "key_ends", .shader = &shader_edges_key_ends};
static const struct gpu_kernel flag_groups = {.name = "flag_equal_ends",
                                              .shader = &shader_edges_flag_groups};
static const struct gpu_kernel list_groups = {.name = "list_contacts",
                                              .shader = &shader_edges_list_groups};
static const struct gpu_kernel count_ends = {.name = "count_ends",
                                             .shader = &shader_edges_count_degrees};
static const struct gpu_kernel tally_edges = {.name = "tally_edges",
                                              .shader = &shader_edges_tally_edges};
static const struct gpu_kernel tally_lower_words = {
    .name = "tally_edges", .shader = &shader_edges_tally_edges, .constants = {true}};

struct edge_source edge_source_of(const struct device_graph *graph)
{
    return (struct edge_source){graph->edges, graph->weights, graph->first_bad_edge,
                                graph->vertex_count, graph->edge_count};
}

static gpu_address alloc_flags(struct gpu_run *run, uint32_t count)
{
    return gpu_alloc_words(run, count + 1ULL);
}

// Turns flags into their exclusive sums, and returns how many were set.
static uint32_t sum_flags(struct gpu_run *run, gpu_address flags, uint32_t count)
{
    if (count == 0)
        return 0;
    prefix_sum_in_place(run, flags, count);
    return gpu_read_word(run, flags + count * sizeof(uint32_t));
}

struct device_graph select_edges(struct gpu_run *run, const struct device_graph *graph,
                                 gpu_address flags)
{
    uint32_t count = sum_flags(run, flags, graph->edge_count);
    struct device_graph selected = {.vertex_count = graph->vertex_count,
                                    .edge_count = count,
                                    .directed = graph->directed,
                                    .edges = gpu_alloc_words(run, 2ULL * count),
                                    .first_bad_edge = graph->first_bad_edge,
                                    .weights =
                                        graph->weights ? gpu_alloc_words(run, 2ULL * count) : 0,
                                    .weight_dtype = graph->weight_dtype};
    struct select_edges_args args = {edge_source_of(graph), flags, selected.edges,
                                     selected.weights};
    gpu_dispatch(run, &copy_selected, &args, graph->edge_count);
    gpu_free(run, flags);
    return selected;
}

static struct device_graph select_by_test(struct gpu_run *run, const struct device_graph *graph,
                                          uint32_t test, struct flag_edges_args args)
{
    const struct gpu_kernel flag_edges = {
        .name = "flag_edges", .shader = &shader_edges_flag_edges, .constants = {test}};
    args.edges = edge_source_of(graph);
    args.flags = alloc_flags(run, graph->edge_count);
    gpu_dispatch(run, &flag_edges, &args, graph->edge_count);
    return select_edges(run, graph, args.flags);
}

struct device_graph select_heavy_edges(struct gpu_run *run, const struct device_graph *graph,
                                       double min_weight)
{
    uint64_t key = least_key_reaching(min_weight, graph->weight_dtype);
    return select_by_test(run, graph, EDGE_IS_HEAVY,
                          (struct flag_edges_args){.least = {(uint32_t)key, key >> 32}});
}

struct device_graph select_edges_among(struct gpu_run *run, const struct device_graph *graph,
                                       gpu_address values)
{
    return select_by_test(run, graph, EDGE_IS_REACHED, (struct flag_edges_args){.values = values});
}

void free_selected_edges(struct gpu_run *run, const struct device_graph *selected)
{
    gpu_free(run, selected->edges);
    gpu_free(run, selected->weights);
}

// Sorts the edges by their ends, or by the labels of those, which are below `limit`. Then it flags
// the first of each group: with `indices` in the edges' own order, and otherwise in the sorted one.
static struct key_group_args group_by_ends(struct gpu_run *run, const struct device_graph *graph,
                                           gpu_address labels, uint32_t limit, gpu_address indices)
{
    uint32_t count = graph->edge_count;
    struct key_ends_args keying = {edge_source_of(graph), labels,
                                   gpu_alloc_words(run, 2ULL * count), indices, graph->directed};
    gpu_dispatch(run, &key_ends, &keying, count);
    struct sortable sorted = {
        .keys = keying.keys, .values = indices, .key_words = 2, .count = count};
    radix_sort(run, &sorted, 0, bit_length(limit));
    radix_sort(run, &sorted, 32, 32 + bit_length(limit));
    gpu_free(run, sorted.spare_keys);
    gpu_free(run, sorted.spare_values);
    gpu_free(run, sorted.counts);
    struct key_group_args args = {
        .keys = sorted.keys, .indices = sorted.values, .flags = alloc_flags(run, count)};
    gpu_dispatch(run, &flag_groups, &args, count);
    return args;
}

struct device_graph select_distinct_edges(struct gpu_run *run, const struct device_graph *graph)
{
    struct key_group_args groups =
        group_by_ends(run, graph, 0, graph->vertex_count, gpu_alloc_words(run, graph->edge_count));
    gpu_free(run, groups.keys);
    gpu_free(run, groups.indices);
    return select_edges(run, graph, groups.flags);
}

struct edge_table tabulate_edges(struct gpu_run *run, const struct device_graph *selected)
{
    uint32_t rows = selected->edge_count;
    struct split_ends_args args = {selected->edges, gpu_alloc_words(run, rows),
                                   gpu_alloc_words(run, rows)};
    gpu_dispatch(run, &split_ends, &args, rows);
    gpu_free(run, selected->edges);
    return (struct edge_table){rows, args.sources, args.targets, selected->weights};
}

struct edge_table find_graph_contacts(struct gpu_run *run, const struct device_graph *graph,
                                      gpu_address labels, uint32_t label_count)
{
    struct device_graph unweighted = *graph;
    unweighted.weights = 0;
    struct device_graph crossing =
        select_by_test(run, &unweighted, EDGE_CROSSES, (struct flag_edges_args){.values = labels});
    struct key_group_args args = group_by_ends(run, &crossing, labels, label_count, 0);
    free_selected_edges(run, &crossing);
    uint32_t rows = sum_flags(run, args.flags, crossing.edge_count);
    args.sources = gpu_alloc_words(run, rows);
    args.targets = gpu_alloc_words(run, rows);
    args.sizes = gpu_alloc_filled(run, rows, 0);
    gpu_dispatch(run, &list_groups, &args, crossing.edge_count);
    gpu_free(run, args.keys);
    gpu_free(run, args.flags);
    return (struct edge_table){rows, args.sources, args.targets, args.sizes};
}

gpu_address count_vertex_degrees(struct gpu_run *run, const struct device_graph *graph)
{
    struct degree_args args = {edge_source_of(graph),
                               gpu_alloc_filled(run, graph->vertex_count, 0)};
    gpu_dispatch(run, &count_ends, &args, graph->edge_count);
    return args.degrees;
}

struct edge_tally tally_inner_edges(struct gpu_run *run, const struct device_graph *graph,
                                    gpu_address labels, uint32_t label_count)
{
    struct tally_edges_args args = {edge_source_of(graph), labels,
                                    gpu_alloc_filled(run, label_count, 0), 0};
    uint64_t items = divide_up(graph->edge_count, TALLIED_AT_ONCE);
    if (graph->weights)
        args.lightest = gpu_alloc_filled(run, 2ULL * label_count, UINT32_MAX);
    gpu_dispatch(run, &tally_edges, &args, items);
    if (graph->weights)
        gpu_dispatch(run, &tally_lower_words, &args, items);
    return (struct edge_tally){args.counts, args.lightest};
}
