#include "pipelines/jobs/load_graph.h"

#include <inttypes.h>

#include "pipelines/jobs/task/task.h"
#include "pipelines/passes/ids.h"
#include "pipelines/passes/records.h"

// What comes back of the ids, by the time that the task has ended.
struct fetched_ids {
    bool is_text;
    uint32_t count, summary[SUMMARY_WORDS];
    const int64_t *integers;
    const uint64_t *offsets;
    const char *text;
    uint32_t ignored_values; // of records
};

static bool check_count(struct task *task, uint32_t count, uint64_t most)
{
    return count <= most ||
           failure_caused(task->arena->failure, FAILURE_TOO_LARGE, CAUSE_VERTEX_LIMIT,
                          "The graph has %" PRIu32 " vertices, and the limit is %" PRIu64 ".",
                          count, most);
}

static void fetch_ids(struct task *task, const struct numbered_ids *numbered, uint64_t max_vertices,
                      struct fetched_ids *fetched)
{
    struct gpu_run *run = task->run;
    const struct numbered_ids ids = *numbered;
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
}

// Returns the positions.
static gpu_address number_and_fetch(struct task *task, const struct graph_columns *columns,
                                    uint64_t max_vertices, struct gpu_persistent *persistent,
                                    struct fetched_ids *fetched)
{
    struct numbered_ids ids = number_ids(task->run, columns, persistent);
    fetch_ids(task, &ids, max_vertices, fetched);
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

static void load_records(struct task *task, const struct graph_load *load,
                         struct loaded_graph *loaded, struct fetched_ids *fetched)
{
    struct gpu_run *run = task->run;
    const struct graph_columns *columns = load->job.graph->columns;
    gpu_address positions = 0;
    uint32_t count = columns->records->row_count;
    if (columns->records->has_ids) {
        struct numbered_ids ids = number_ids(run, columns, NULL);
        fetch_ids(task, &ids, load->max_vertices, fetched);
        positions = ids.positions;
        count = gpu_read_word(run, ids.count);
    } else {
        *fetched = (struct fetched_ids){.count = count, .summary[SUMMARY_NOT_LEAST] = UINT32_MAX};
        if (!check_count(task, count, load->max_vertices))
            gpu_fail(run, GPU_TOO_LARGE);
    }
    struct linked_records linked =
        link_records(run, task->arena, columns, positions, count, &loaded->memory);
    gpu_download(run, &fetched->ignored_values, linked.ignored, sizeof fetched->ignored_values);
    task->graph = (struct device_graph){.edge_count = linked.edge_count, .edges = linked.edges};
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
    if (has_ids && columns->records) {
        load_records(&task, load, loaded, &fetched);
    } else if (has_ids) {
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
    if (!describe_ids(&fetched, &loaded->ids, arena->failure))
        return false;
    loaded->ids.key_parts = columns->key_parts;
    loaded->ids.traits = columns->traits;
    loaded->ids.traits.ignored_values = fetched.ignored_values;
    return true;
}
