// The edges to remove are sorted, and each of the graph's looks itself up among them. Prefix sums
// over what stays then give the new positions.
#include <string.h>

#include "pipelines/jobs/edit/steps.h"
#include "pipelines/passes/sort.h"
#include "shaders.h"
#include "shaders/edit/args.h"

static const struct gpu_kernel invert = {.name = "invert_positions", .shader = &shader_edit_invert};
static const struct gpu_kernel drop_vertices = {.name = "drop_vertices",
                                                .shader = &shader_edit_drop_vertices};
static const struct gpu_kernel key_edges = {.name = "key_edges", .shader = &shader_edit_key_edges};
static const struct gpu_kernel match_edges = {.name = "match_edges",
                                              .shader = &shader_edit_match_edges};
static const struct gpu_kernel find_unmatched = {.name = "find_unmatched",
                                                 .shader = &shader_edit_find_unmatched};
static const struct gpu_kernel keep_edges = {.name = "keep_edges",
                                             .shader = &shader_edit_keep_edges};

static const uint32_t NOTHING = UINT32_MAX;

static struct named_places place_named_ids(struct gpu_run *run, const struct graph_edit *edit,
                                           const struct id_union *both)
{
    uint32_t absent = edit->ids->count;
    struct invert_args args = {both->of_graph,
                               gpu_alloc_filled(run, both->loaded.ids.count, absent)};
    gpu_dispatch(run, &invert, &args, edit->ids->count);
    return (struct named_places){both->of_body, args.inverse, edit->body_ids->count, absent};
}

static uint64_t count_listed_vertices(const struct graph_columns *columns)
{
    uint64_t count = 0;
    for (size_t i = 0; columns && !columns->holds_positions && i < columns->chunk_count; i++)
        count += columns->chunks[i].layout == CHUNK_VERTICES ? columns->chunks[i].row_count : 0;
    return count;
}

// Returns a flag for each vertex that stays, with room for their sum.
static gpu_address flag_vertices(struct task *task, struct named_places places,
                                 struct absentees *absent)
{
    struct gpu_run *run = task->run;
    const struct device_graph *named = &task->graph;
    struct drop_vertices_args args = {.places = places,
                                      .listed = named->edges + named->edge_count * sizeof(uint64_t),
                                      .keeps_vertex =
                                          gpu_alloc_filled(run, (uint64_t)places.absent + 1, 1),
                                      .first_absent = gpu_alloc_filled(run, 1, NOTHING)};
    gpu_dispatch(run, &drop_vertices, &args, count_listed_vertices(task->job->graph->columns));
    absent->vertex = gpu_read_word(run, args.first_absent);
    absent->has_vertex = absent->vertex != NOTHING;
    return args.keeps_vertex;
}

static struct sortable sort_named_edges(struct gpu_run *run, const struct device_graph *named,
                                        struct named_places places, bool directed)
{
    struct sortable sorted = {.keys = gpu_alloc_words(run, (uint64_t)2 * named->edge_count),
                              .values = gpu_alloc_words(run, named->edge_count),
                              .key_words = 2,
                              .count = named->edge_count};
    struct key_edges_args args = {places,        named->edges, sorted.keys, named->first_bad_edge,
                                  sorted.values, directed};
    gpu_dispatch(run, &key_edges, &args, sorted.count);
    for (unsigned first_bit = 0; first_bit < 64; first_bit += 32)
        radix_sort(run, &sorted, first_bit, first_bit + bit_length(places.absent));
    return sorted;
}

// Likewise for the edges.
static gpu_address flag_edges(struct task *task, const struct device_graph *graph,
                              struct named_places places, gpu_address keeps_vertex,
                              struct absentees *absent)
{
    struct gpu_run *run = task->run;
    struct sortable sorted = sort_named_edges(run, &task->graph, places, graph->directed);
    struct match_args args = {.edges = graph->edges,
                              .keys = sorted.keys,
                              .indices = sorted.values,
                              .matched = gpu_alloc_filled(run, sorted.count, 0),
                              .keeps_vertex = keeps_vertex,
                              .keeps_edge = gpu_alloc_words(run, (uint64_t)graph->edge_count + 1),
                              .first_absent = gpu_alloc_filled(run, 1, NOTHING),
                              .key_count = sorted.count,
                              .directed = graph->directed};
    gpu_dispatch(run, &match_edges, &args, graph->edge_count);
    gpu_dispatch(run, &find_unmatched, &args, sorted.count);
    uint32_t first = gpu_read_word(run, args.first_absent);
    absent->has_edge = first != NOTHING;
    if (absent->has_edge)
        gpu_read(run, absent->ends, task->graph.edges + first * sizeof absent->ends,
                 sizeof absent->ends);
    return args.keeps_edge;
}

// Returns, for each vertex and for the end, how many stay before it. On NULL, the run failed.
static const uint32_t *keep_the_rest(const struct graph_edit *edit, const struct id_union *both,
                                     struct loaded_graph *edited, struct absentees *absent)
{
    struct edit_task running;
    struct gpu_run *run = edit_begin(edit, &running);
    const struct device_graph *graph = edit->graph;
    struct named_places places = place_named_ids(run, edit, both);
    struct keep_edges_args args = {.edges = graph->edges,
                                   .weights = graph->weights,
                                   .vertex_sums = flag_vertices(&running.task, places, absent),
                                   .has_weights = graph->weights != 0};
    args.edge_sums = flag_edges(&running.task, graph, places, args.vertex_sums, absent);
    prefix_sum_in_place(run, args.vertex_sums, graph->vertex_count);
    prefix_sum_in_place(run, args.edge_sums, graph->edge_count);

    uint32_t kept = gpu_read_word(run, args.edge_sums + graph->edge_count * sizeof(uint32_t));
    args.kept_edges = alloc_words_in(run, &edited->memory, (uint64_t)2 * kept);
    if (graph->weights)
        args.kept_weights = alloc_words_in(run, &edited->memory, (uint64_t)2 * kept);
    gpu_dispatch(run, &keep_edges, &args, graph->edge_count);
    edited->graph = (struct device_graph){.edge_count = kept,
                                          .directed = graph->directed,
                                          .edges = args.kept_edges,
                                          .weights = args.kept_weights,
                                          .weight_dtype = graph->weight_dtype};
    const uint32_t *sums = task_download(&running.task, args.vertex_sums,
                                         ((uint64_t)graph->vertex_count + 1) * sizeof *sums);
    return edit_end(edit, &running) ? sums : NULL;
}

static bool pack_texts(struct arena *arena, const struct vertex_ids *all, const uint32_t *sums,
                       struct vertex_ids *kept)
{
    uint64_t *offsets = arena_alloc(arena, ((size_t)kept->count + 1) * sizeof *offsets);
    char *text = offsets ? arena_alloc(arena, all->offsets[all->count]) : NULL;
    if (!text)
        return false;
    offsets[0] = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        if (sums[i] == sums[i + 1])
            continue;
        uint64_t size = all->offsets[i + 1] - all->offsets[i];
        memcpy(text + offsets[sums[i]], all->text + all->offsets[i], size);
        offsets[sums[i] + 1] = offsets[sums[i]] + size;
    }
    kept->offsets = offsets;
    kept->text = text;
    return true;
}

// They take the form that reading them would give.
static bool pack_integers(struct arena *arena, const struct vertex_ids *all, const uint32_t *sums,
                          struct vertex_ids *kept)
{
    uint32_t count = kept->count;
    int64_t *integers = arena_alloc(arena, count * sizeof *integers);
    if (!integers)
        return false;
    for (uint32_t i = 0; i < all->count; i++)
        if (sums[i] != sums[i + 1])
            integers[sums[i]] = all->kind == IDS_RANGE ? all->first + i : all->integers[i];
    *kept = (struct vertex_ids){.kind = IDS_RANGE, .count = count};
    if (count == 0)
        return true;
    kept->is_unsigned = all->is_unsigned && integers[count - 1] < 0;
    if (!kept->is_unsigned && (uint64_t)integers[count - 1] - (uint64_t)integers[0] == count - 1) {
        kept->first = integers[0];
    } else {
        kept->kind = IDS_INTEGER;
        kept->integers = integers;
    }
    return true;
}

bool remove_from_graph(const struct graph_edit *edit, struct loaded_graph *edited,
                       struct absentees *absent)
{
    struct id_union both = {0};
    const uint32_t *sums =
        unite_ids(edit, UINT32_MAX, &both) ? keep_the_rest(edit, &both, edited, absent) : NULL;
    gpu_persistent_release(edit->device, &both.loaded.memory);
    if (!sums)
        return false;
    const struct vertex_ids *all = edit->ids;
    edited->ids = *all;
    edited->ids.count = edited->graph.vertex_count = sums[all->count];
    if (edited->ids.count == all->count)
        return true;
    return all->kind == IDS_STRING ? pack_texts(edit->arena, all, sums, &edited->ids)
                                   : pack_integers(edit->arena, all, sums, &edited->ids);
}
