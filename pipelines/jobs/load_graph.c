#include "pipelines/jobs/load_graph.h"

#include <inttypes.h>

#include "pipelines/jobs/task.h"
#include "pipelines/passes/ids.h"

// What comes back of the ids, by the time that the task has ended.
struct fetched_ids {
    bool is_text;
    uint32_t count, summary[SUMMARY_WORDS];
    const int64_t *integers;
    const uint64_t *offsets;
    const char *text;
};

static bool check_count(struct task *task, uint32_t count, uint64_t most)
{
    return count <= most ||
           failure_caused(task->arena->failure, FAILURE_TOO_LARGE, CAUSE_VERTEX_LIMIT,
                          "The graph has %" PRIu32 " vertices, and the limit is %" PRIu64 ".",
                          count, most);
}

// Returns the positions.
static gpu_address number_and_fetch(struct task *task, const struct graph_columns *columns,
                                    uint64_t max_vertices, struct gpu_persistent *persistent,
                                    struct fetched_ids *fetched)
{
    struct gpu_run *run = task->run;
    struct numbered_ids ids = number_ids(run, columns, persistent);
    if (ids.most > max_vertices && !check_count(task, gpu_read_word(run, ids.count), max_vertices))
        gpu_fail(run, GPU_TOO_LARGE);
    fetched->is_text = ids.is_text;
    gpu_download(run, &fetched->count, ids.count, sizeof fetched->count);
    if (ids.is_text) {
        fetched->offsets = task_download(task, ids.offsets, (ids.most + 1) * sizeof(uint64_t));
        fetched->text = task_download(task, ids.text, ids.most_bytes);
    } else {
        gpu_download(run, fetched->summary, ids.summary, sizeof fetched->summary);
        if (ids.integers)
            fetched->integers = task_download(task, ids.integers, ids.most * sizeof(int64_t));
    }
    return ids.positions;
}

static bool describe_ids(const struct fetched_ids *fetched, struct vertex_ids *ids,
                         struct failure *failure)
{
    const uint32_t *summary = fetched->summary, count = fetched->count;
    const int64_t *integers = fetched->integers;
    if (summary[SUMMARY_SIGNS] == (SIGN_NEGATIVE | SIGN_HUGE))
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "Some ids are negative and others are 2^63 or more, which no one "
                           "64-bit type holds. Give them all one type, or send them as text.");
    *ids = (struct vertex_ids){
        .kind = IDS_RANGE, .count = count, .is_unsigned = summary[SUMMARY_SIGNS] == SIGN_HUGE};
    if (fetched->is_text) {
        ids->kind = IDS_STRING;
        ids->offsets = fetched->offsets;
        ids->text = fetched->text;
    } else if (!integers) {
        ids->first = ~summary[SUMMARY_NOT_LEAST];
    } else if (count > 0 && !ids->is_unsigned &&
               (uint64_t)integers[count - 1] - (uint64_t)integers[0] == count - 1) {
        ids->first = integers[0];
    } else if (count > 0) {
        ids->kind = IDS_INTEGER;
        ids->integers = integers;
    }
    return true;
}

// Returns the size of each band, which is known once the task has ended.
static const uint32_t *keep_heavy_edges(struct task *task, const struct graph_load *load,
                                        struct loaded_graph *loaded)
{
    double sorted[MAX_THRESHOLDS];
    struct weight_bands bands = {sorted, load->min_weight_count, load->stays};
    for (uint32_t i = 0; i < bands.count; i++) {
        uint32_t rank = 0;
        for (uint32_t other = 0; other < bands.count; other++)
            rank += other < i ? load->min_weights[other] >= load->min_weights[i]
                              : load->min_weights[other] > load->min_weights[i];
        sorted[rank] = load->min_weights[i];
        loaded->highest_first[rank] = i;
    }
    return task_download(task, sort_into_bands(task->run, &task->graph, bands, &loaded->memory),
                         (bands.count + 2) * sizeof(uint32_t));
}

static void count_kept_edges(const uint32_t *band_sizes, uint32_t count,
                             struct loaded_graph *loaded)
{
    loaded->missing_count = band_sizes[count + 1];
    loaded->graph.edge_count = 0;
    for (uint32_t band = 0; band < count; band++) {
        loaded->graph.edge_count += band_sizes[band];
        loaded->edge_counts[loaded->highest_first[band]] = loaded->graph.edge_count;
    }
}

bool load_graph(struct gpu_device *device, const struct graph_load *load, struct arena *arena,
                struct loaded_graph *loaded, struct gpu_timing *timing)
{
    const struct graph *graph = load->job.graph;
    bool has_ids = graph && !graph->columns->holds_positions, filters = load->min_weight_count > 0;
    const struct graph_columns *columns =
        has_ids ? columns_of_one_kind(arena, graph->columns) : NULL;
    if (has_ids && !columns)
        return false;
    struct gpu_persistent *unfiltered = filters && !load->keeps_unfiltered ? NULL : &loaded->memory;
    struct fetched_ids fetched = {0};
    struct task task = {.device = device,
                        .job = &load->job,
                        .arena = arena,
                        .timing = timing,
                        .first_bad_edge = NO_BAD_EDGE};
    task_begin(&task);
    if (has_ids) {
        task.graph = (struct device_graph){
            .edge_count = graph->edge_count,
            .directed = graph->directed,
            .edges = number_and_fetch(&task, columns, load->max_vertices, unfiltered, &fetched)};
        gather_weights(task.run, columns, &task.graph, unfiltered);
    } else {
        task_load_input(&task, unfiltered);
    }
    if (filters && load->keeps_unfiltered)
        task.graph.unfiltered =
            (struct edge_list){task.graph.edges, task.graph.weights, task.graph.edge_count};
    const uint32_t *band_sizes = filters ? keep_heavy_edges(&task, load, loaded) : NULL;
    if (!task_end(&task))
        return false;
    loaded->graph = task.graph;
    if (filters)
        count_kept_edges(band_sizes, load->min_weight_count, loaded);
    if (!has_ids)
        return true;
    loaded->graph.vertex_count = fetched.count;
    return describe_ids(&fetched, &loaded->ids, arena->failure);
}

static bool list_vertices(struct arena *arena, const struct vertex_ids *ids,
                          struct edge_chunk *chunk)
{
    *chunk = (struct edge_chunk){.layout = CHUNK_VERTICES, .row_count = ids->count};
    if (ids->kind == IDS_STRING) {
        chunk->ids[0] = (struct id_column){DTYPE_UINT64, ids->offsets, ids->text};
        return true;
    }
    chunk->ids[0] =
        (struct id_column){ids->is_unsigned ? DTYPE_UINT64 : DTYPE_INT64, ids->integers, NULL};
    if (ids->kind == IDS_INTEGER)
        return true;
    uint64_t *range = arena_alloc_staged(arena, ids->count * sizeof *range);
    for (uint32_t i = 0; range && i < ids->count; i++)
        range[i] = (uint64_t)ids->first + i;
    chunk->ids[0].values = range;
    return range != NULL;
}

// Mixed types are promoted as NumPy would, and an edge that came without a weight lacks one.
static void join_weights(struct gpu_run *run, const struct device_graph *old,
                         const struct device_graph *added, struct loaded_graph *loaded)
{
    struct device_graph *joined = &loaded->graph;
    if (!old->weights && (old->edge_count > 0 || !added->weights))
        return;
    joined->weights = alloc_words_in(run, &loaded->memory, (uint64_t)2 * joined->edge_count);
    gpu_address rest = joined->weights + old->edge_count * sizeof(uint64_t);
    copy_words(run, joined->weights, old->weights, (uint64_t)2 * old->edge_count);
    if (added->weights)
        copy_words(run, rest, added->weights, (uint64_t)2 * added->edge_count);
    else
        gpu_fill(run, rest, (uint64_t)2 * added->edge_count, 0);

    enum dtype first =
        old->edge_count > 0 || !added->weights ? old->weight_dtype : added->weight_dtype;
    enum dtype second = added->weights && added->edge_count > 0 ? added->weight_dtype : first;
    bool both_floats = dtypes[first].kind == 'f' && dtypes[second].kind == 'f';
    joined->weight_dtype = !both_floats ? DTYPE_FLOAT64 : first > second ? first : second;
}

bool load_joined_graph(struct gpu_device *device, const struct graph_load *load,
                       const struct device_graph *old, const struct vertex_ids old_and_new_ids[2],
                       struct arena *arena, struct loaded_graph *loaded, struct gpu_timing *timing)
{
    struct edge_chunk lists[2];
    if (!list_vertices(arena, &old_and_new_ids[0], &lists[0]) ||
        !list_vertices(arena, &old_and_new_ids[1], &lists[1]))
        return false;
    struct graph_columns both = {.chunks = lists, .chunk_count = 2};
    const struct graph_columns *columns = columns_of_one_kind(arena, &both);
    if (!columns)
        return false;

    struct fetched_ids fetched = {0};
    struct task task = {.device = device, .job = &load->job, .arena = arena, .timing = timing};
    task_begin(&task);
    task_load_input(&task, NULL);
    const struct device_graph *added = &task.graph;
    gpu_address positions = number_and_fetch(&task, columns, load->max_vertices, NULL, &fetched);
    struct device_graph *joined = &loaded->graph;
    *joined = (struct device_graph){.edge_count = old->edge_count + added->edge_count,
                                    .directed = old->directed};
    joined->edges = alloc_words_in(task.run, &loaded->memory, (uint64_t)2 * joined->edge_count);
    renumber_edges(task.run, old, positions, joined->edges);
    renumber_edges(task.run, added, positions + old->vertex_count * sizeof(uint32_t),
                   joined->edges + old->edge_count * sizeof(uint64_t));
    join_weights(task.run, old, added, loaded);
    if (!task_end(&task))
        return false;
    joined->vertex_count = fetched.count;
    return describe_ids(&fetched, &loaded->ids, arena->failure);
}
