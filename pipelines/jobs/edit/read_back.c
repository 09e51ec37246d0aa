#include <math.h>

#include "pipelines/jobs/edit/steps.h"
#include "shaders.h"
#include "shaders/edit/args.h"

static const struct gpu_kernel add_hashes = {.name = "digest_edges", .shader = &shader_edit_digest};
static const struct gpu_kernel flag_lone = {.name = "flag_lone_vertices",
                                            .shader = &shader_edit_flag_lone};
static const struct gpu_kernel list_rows = {.name = "list_edges", .shader = &shader_edit_list_rows};

bool digest_edges(const struct graph_edit *edit, struct edge_digest *digest)
{
    _Static_assert(sizeof digest->words == DIGEST_WORDS * sizeof(uint32_t), "as in the shader");
    struct edit_task running;
    struct gpu_run *run = edit_begin(edit, &running);
    const struct device_graph *graph = edit->graph;
    struct digest_args args = {graph->edges, graph->weights, gpu_alloc_filled(run, DIGEST_WORDS, 0),
                               graph->edge_count, graph->weights != 0};
    gpu_dispatch(run, &add_hashes, &args, divide_up(graph->edge_count, DIGESTED_AT_ONCE));
    gpu_download(run, digest->words, args.digest, sizeof digest->words);
    return edit_end(edit, &running);
}

static struct array *add_column(struct result *result, const char *name, enum dtype dtype,
                                const void *data, uint64_t rows)
{
    struct array *column = result_add_array(result, name, ARRAY_COLUMN, dtype, data, rows, 0);
    column->table = "edges";
    return column;
}

// Text has no float16, so those weights leave as the float64 that mean the same.
static enum dtype listed_weight_dtype(const struct device_graph *graph)
{
    return graph->weight_dtype == DTYPE_FLOAT32 ? DTYPE_FLOAT32 : DTYPE_FLOAT64;
}

static bool unpack_weights(const struct graph_edit *edit, const uint64_t *keys, uint64_t rows,
                           struct result *result)
{
    enum dtype dtype = listed_weight_dtype(edit->graph);
    void *weights = arena_alloc_staged(edit->arena, rows * dtypes[dtype].size);
    if (!weights)
        return false;
    for (uint64_t row = 0; row < rows; row++) {
        double weight = row < edit->graph->edge_count ? weight_of_key(keys[row]) : NAN;
        if (dtype == DTYPE_FLOAT32)
            ((float *)weights)[row] = (float)weight;
        else
            ((double *)weights)[row] = weight;
    }
    add_column(result, "weight", dtype, weights, rows);
    return true;
}

bool list_edges(const struct graph_edit *edit, bool as_one_table, struct result *result)
{
    struct edit_task running;
    struct gpu_run *run = edit_begin(edit, &running);
    const struct device_graph *graph = edit->graph;
    uint64_t edges = graph->edge_count, vertices = graph->vertex_count;
    struct list_edges_args args = {.edges = graph->edges,
                                   .lone_sums = gpu_alloc_filled(run, vertices + 1, 1),
                                   .edge_count = graph->edge_count};
    gpu_dispatch(run, &flag_lone, &args, edges);
    prefix_sum_in_place(run, args.lone_sums, graph->vertex_count);
    uint64_t rows = edges + gpu_read_word(run, args.lone_sums + vertices * sizeof(uint32_t));
    args.sources = gpu_alloc_words(run, rows);
    args.targets = gpu_alloc_words(run, rows);
    gpu_dispatch(run, &list_rows, &args, edges + vertices);

    const int32_t *sources = task_download(&running.task, args.sources, rows * sizeof(int32_t));
    const void *targets = task_download(&running.task, args.targets, rows * sizeof(int32_t));
    if (!as_one_table && sources) {
        result_add_array(result, "vertices", ARRAY_LIST, DTYPE_INT32, sources + edges, rows - edges,
                         0)
            ->holds_vertices = true;
        rows = edges;
    }
    add_column(result, "source", DTYPE_INT32, sources, rows)->holds_vertices = true;
    add_column(result, "target", DTYPE_INT32, targets, rows)->holds_vertices = true;
    uint64_t *keys = NULL;
    if (graph->weights) {
        gpu_address listed = gpu_alloc_words(run, 2 * edges);
        copy_weights(run, graph, listed_weight_dtype(graph), listed);
        keys = task_download(&running.task, listed, edges * sizeof *keys);
    }
    bool done = edit_end(edit, &running) && (!keys || unpack_weights(edit, keys, rows, result));
    arena_free(edit->arena, keys);
    return done;
}
