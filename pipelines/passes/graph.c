// A graph on the device: its edge list, and the compressed rows built from that.
#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "pipelines/passes/copy.h"
#include "pipelines/passes/id_slots.h"
#include "pipelines/passes/numbering.h"
#include "pipelines/passes/weights.h"
#include "shaders.h"
#include "shaders/graph/args.h"

static const struct gpu_kernel count_degrees = {.name = "count_degrees",
                                                .shader = &shader_graph_enter_edges};
static const struct gpu_kernel place_neighbours = {
    .name = "place_neighbours", .shader = &shader_graph_enter_edges, .constants = {true}};
static const struct gpu_kernel renumber = {.name = "renumber_edges",
                                           .shader = &shader_graph_renumber_edges};
static const struct gpu_kernel find_firsts = {.name = "find_representatives",
                                              .shader = &shader_graph_find_representatives};
static const struct gpu_kernel spread_firsts = {.name = "spread_representatives",
                                                .shader = &shader_graph_find_representatives,
                                                .constants = {true}};

static gpu_address upload_ends(struct gpu_run *run, const struct graph *graph,
                               struct gpu_persistent *persistent)
{
    uint64_t column_bytes = (uint64_t)graph->edge_count * dtypes[graph->dtype].size;
    if (dtypes[graph->dtype].size == sizeof(uint32_t) && !graph->planar) { // usable as they are
        gpu_allocate_into(run, persistent);
        gpu_address edges = gpu_upload(run, graph->ends, 2 * column_bytes);
        gpu_allocate_into(run, NULL);
        return edges;
    }
    const char *ends = graph->ends;
    struct edge_chunk chunk = {
        .layout = graph->planar ? CHUNK_COLUMNS : CHUNK_PAIRS,
        .row_count = graph->edge_count,
        .ids = {{graph->dtype, ends, NULL}, {graph->dtype, ends + column_bytes, NULL}}};
    struct graph_columns columns = {.chunks = &chunk, .chunk_count = 1, .holds_positions = true};
    return gather_ids(run, &columns, persistent).slots.low;
}

struct device_graph upload_graph(struct gpu_run *run, const struct graph *graph,
                                 struct gpu_persistent *persistent)
{
    struct device_graph uploaded = {.vertex_count = graph->vertex_count,
                                    .edge_count = graph->edge_count,
                                    .directed = graph->directed};
    if (graph->loaded) {
        uploaded = *graph->loaded;
    } else if (graph->columns) {
        assert(graph->columns->holds_positions);
        uploaded.edges = gather_ids(run, graph->columns, persistent).slots.low;
        gather_weights(run, graph->columns, &uploaded, persistent);
    } else {
        uploaded.edges = upload_ends(run, graph, persistent);
    }
    // No algorithm runs on a graph without vertices, where any edge at all is bad.
    bool all_are_bad = uploaded.vertex_count == 0 && uploaded.edge_count > 0;
    uploaded.first_bad_edge = gpu_alloc_filled(run, 1, all_are_bad ? 0 : NO_BAD_EDGE);
    return uploaded;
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
                            .open = graph->open,
                            .vertex_count = graph->vertex_count,
                            .forward = forward,
                            .backward = backward};
    gpu_dispatch(run, &count_degrees, &args, graph->edge_count);
    prefix_sum_in_place(run, args.cursors, graph->vertex_count);
    copy_words(run, rows.offsets, args.cursors, offset_count);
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

void renumber_edges(struct gpu_run *run, const struct device_graph *graph, gpu_address positions,
                    gpu_address to)
{
    struct renumber_args args = {graph->edges, to, graph->first_bad_edge, positions,
                                 graph->vertex_count};
    gpu_dispatch(run, &renumber, &args, graph->edge_count);
}

gpu_address find_representatives(struct gpu_run *run, gpu_address labels, uint32_t vertex_count)
{
    struct representative_args args = {.labels = labels,
                                       .firsts = gpu_alloc_filled(run, vertex_count, UINT32_MAX),
                                       .representatives = gpu_alloc_words(run, vertex_count)};
    gpu_dispatch(run, &find_firsts, &args, vertex_count);
    gpu_dispatch(run, &spread_firsts, &args, vertex_count);
    gpu_free(run, args.firsts);
    return args.representatives;
}

bool check_edges(const struct graph *graph, uint32_t first_bad_edge, struct failure *failure)
{
    if (first_bad_edge == NO_BAD_EDGE)
        return true;
    if (graph->columns) // their reader has checked them
        return failure_set(failure, FAILURE_INTERNAL, "An edge has an end that is no vertex.");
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
