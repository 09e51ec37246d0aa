// A graph on the device: its edge list, and the compressed rows built from that.
#include <inttypes.h>
#include <string.h>

#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/graph/args.h"

static const struct gpu_kernel narrow_edges = {.name = "narrow_edges",
                                               .shader = &shader_graph_narrow_edges};
static const struct gpu_kernel count_degrees = {.name = "count_degrees",
                                                .shader = &shader_graph_enter_edges};
static const struct gpu_kernel place_neighbours = {
    .name = "place_neighbours", .shader = &shader_graph_enter_edges, .constants = {true}};

static gpu_address alloc_words_in(struct gpu_run *run, struct gpu_persistent *persistent,
                                  uint64_t words)
{
    gpu_allocate_into(run, persistent);
    gpu_address address = gpu_alloc_words(run, words);
    gpu_allocate_into(run, NULL);
    return address;
}

struct device_graph upload_graph(struct gpu_run *run, const struct graph *graph,
                                 struct gpu_persistent *persistent)
{
    uint32_t id_words = dtypes[graph->dtype].size / sizeof(uint32_t);
    uint64_t end_count = (uint64_t)2 * graph->edge_count;
    bool is_usable_as_it_is = id_words == 1 && !graph->planar;
    gpu_allocate_into(run, is_usable_as_it_is ? persistent : NULL);
    gpu_address edges = gpu_upload(run, graph->ends, end_count * id_words * sizeof(uint32_t));
    gpu_allocate_into(run, NULL);
    if (!is_usable_as_it_is) {
        struct narrow_args args = {.given = edges,
                                   .edges = alloc_words_in(run, persistent, end_count),
                                   .edge_stride = id_words * (graph->planar ? 1 : 2),
                                   .end_stride = id_words * (graph->planar ? graph->edge_count : 1),
                                   .wide = id_words == 2};
        gpu_dispatch(run, &narrow_edges, &args, graph->edge_count);
        edges = args.edges;
    }
    // No algorithm runs on a graph without vertices, where any edge at all is bad.
    bool all_are_bad = graph->vertex_count == 0 && graph->edge_count > 0;
    return (struct device_graph){.vertex_count = graph->vertex_count,
                                 .edge_count = graph->edge_count,
                                 .directed = graph->directed,
                                 .edges = edges,
                                 .first_bad_edge =
                                     gpu_alloc_filled(run, 1, all_are_bad ? 0 : NO_BAD_EDGE)};
}

struct csr build_csr(struct gpu_run *run, const struct device_graph *graph, bool forward,
                     bool backward, struct gpu_persistent *persistent)
{
    uint64_t offset_count = (uint64_t)graph->vertex_count + 1;
    uint64_t entry_count = (uint64_t)graph->edge_count * (forward + backward);
    struct csr rows = {.offsets = alloc_words_in(run, persistent, offset_count),
                       .neighbours = alloc_words_in(run, persistent, entry_count),
                       .entry_count = (uint32_t)entry_count};
    struct csr_args args = {.edges = graph->edges,
                            .first_bad_edge = graph->first_bad_edge,
                            .cursors = gpu_alloc_filled(run, offset_count, 0),
                            .neighbours = rows.neighbours,
                            .vertex_count = graph->vertex_count,
                            .forward = forward,
                            .backward = backward};
    gpu_dispatch(run, &count_degrees, &args, graph->edge_count);
    prefix_sum_in_place(run, args.cursors, graph->vertex_count);
    gpu_copy(run, rows.offsets, args.cursors, offset_count * sizeof(uint32_t));
    gpu_dispatch(run, &place_neighbours, &args, graph->edge_count);
    gpu_free(run, args.cursors);
    return rows;
}

void build_rows(struct gpu_run *run, struct device_graph *graph, struct gpu_persistent *persistent)
{
    graph->out = build_csr(run, graph, true, !graph->directed, persistent);
    if (!graph->directed)
        graph->in = graph->out;
    else if (persistent)
        graph->in = build_csr(run, graph, false, true, persistent);
}

bool check_edges(const struct graph *graph, uint32_t first_bad_edge, struct failure *failure)
{
    if (first_bad_edge == NO_BAD_EDGE)
        return true;
    struct dtype_traits type = dtypes[graph->dtype];
    uint64_t id = 0, edge = first_bad_edge;
    bool negative = false;
    for (uint64_t end = 0; end < 2 && (end == 0 || id < graph->vertex_count); end++) {
        uint64_t index = graph->planar ? end * graph->edge_count + edge : 2 * edge + end;
        memcpy(&id, (const char *)graph->ends + index * type.size, type.size);
        negative = type.kind == 'i' && id >> (8 * type.size - 1);
    }
    if (negative)
        id = -id & UINT64_MAX >> (64 - 8 * type.size);
    return failure_set(failure, FAILURE_IMPOSSIBLE,
                       "Edge %" PRIu64 " (counting from 0) has the id %s%" PRIu64
                       ", but with num_vertices=%" PRIu32
                       " every id must be at least 0 and below that. "
                       "Raise num_vertices, or leave it out to use the ids that occur.",
                       edge, negative ? "-" : "", id, graph->vertex_count);
}
