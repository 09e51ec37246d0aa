// Components of a graph: an algorithm, then whichever shared passes the options ask for.
// With several thresholds there is an answer for each, found from the fewest edges to the most, so
// that an algorithm can carry on from the one before.
#include "pipelines/jobs/edge_answers.h"

enum { WORD = sizeof(uint32_t) };

// An array with a row for each threshold. A single row is left where it was made.
struct rows {
    gpu_address all;
    uint32_t count;
};

struct answers {
    struct rows labels, representatives, degrees, counts;
    uint32_t *known_counts; // where a pass needed them on the host
    struct piece *records;
    struct edge_answers edges;
};

static void set_row(struct gpu_run *run, struct rows *rows, uint32_t index, gpu_address row,
                    uint64_t words)
{
    if (rows->count == 1) {
        rows->all = row;
        return;
    }
    if (!rows->all)
        rows->all = gpu_alloc_words(run, rows->count * words);
    copy_words(run, rows->all + index * words * WORD, row, words);
    gpu_free(run, row);
}

// Only a pass whose size depends on the count is worth a round trip for it.
static bool needs_count(const struct job *job)
{
    return filter_is_set(&job->filter) || job->fields & (FIELD_STATS | FIELD_CONTACTS);
}

static void find_answer(struct task *task, uint32_t index, struct answers *answers)
{
    const struct job *job = task->job;
    struct gpu_run *run = task->run;
    uint32_t vertex_count = task->element_count;
    struct labelling found = {.count_only = !job->fields && !filter_is_set(&job->filter)};
    if (vertex_count == 0)
        found =
            (struct labelling){.labels = gpu_alloc(run, 0), .count = gpu_alloc_filled(run, 1, 0)};
    else if (job->components.strong)
        job->algorithm->label_strong(run, &task->graph, &found);
    else
        job->algorithm->label_graph(run, &task->graph, &found);
    task->result->iterations += found.iterations;

    struct components components = {.labels = found.labels, .element_count = vertex_count};
    if (needs_count(job))
        components.count = gpu_read_word(run, found.count);
    else
        set_row(run, &answers->counts, index, found.count, 1);
    if (filter_is_set(&job->filter))
        apply_filter(run, &components, &job->filter);
    answers->known_counts[index] = components.count;
    if (job->fields & FIELD_STATS)
        answers->records[index] = (struct piece){measure_components(run, &components, false),
                                                 (uint64_t)components.count * SHORT_RECORD};
    gpu_address degrees = find_edge_answers(task, index, &components, &answers->edges);
    if (job->fields & FIELD_DEGREES)
        set_row(run, &answers->degrees, index, degrees, vertex_count);
    if (job->fields & FIELD_REPRESENTATIVES)
        set_row(run, &answers->representatives, index,
                find_representatives(run, components.labels, vertex_count), vertex_count);
    if (job->fields & FIELD_LABELS)
        set_row(run, &answers->labels, index, components.labels, vertex_count);
    else
        gpu_free(run, components.labels);
}

static void find_answer_for_each(struct task *task, const struct thresholds *thresholds,
                                 struct answers *answers)
{
    struct device_graph *graph = &task->graph;
    graph->forest = gpu_alloc_words(task->run, graph->vertex_count);
    for (uint32_t rank = 0; rank < thresholds->count; rank++) {
        uint32_t index = thresholds->highest_first[rank];
        graph->edge_count = thresholds->edge_counts[index];
        find_answer(task, index, answers);
        graph->edges_seen = graph->edge_count;
    }
}

static struct array *add_rows(struct task *task, const char *name, const struct rows *rows)
{
    if (rows->count == 1)
        return task_add_elements(task, name, DTYPE_INT32, rows->all);
    uint64_t width = task->element_count;
    const void *data = task_deliver(task, rows->all, rows->count * width * WORD);
    struct array *array =
        result_add_array(task->result, name, ARRAY_PER_ELEMENT, DTYPE_INT32, data, rows->count, 0);
    array->rank = 2;
    array->shape[1] = width;
    array->suffixes = task->job->components.thresholds.texts;
    return array;
}

static uint64_t sum_of(const uint32_t *counts, uint32_t count)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += counts[i];
    return sum;
}

// With several thresholds, `label` is not the row's number, and so has a column.
static bool add_threshold_columns(struct task *task, const uint32_t *counts, uint32_t row_count)
{
    const struct thresholds *thresholds = &task->job->components.thresholds;
    double *weights = task_add_column(task, "min_weight", DTYPE_FLOAT64, row_count, 0);
    uint32_t *labels = task_add_column(task, "label", DTYPE_INT32, row_count, 0);
    if (!weights || !labels)
        return false;
    for (uint32_t i = 0; i < thresholds->count; i++) {
        for (uint32_t label = 0; label < counts[i]; label++) {
            *weights++ = thresholds->values[i];
            *labels++ = label;
        }
    }
    return true;
}

static bool add_stats(struct task *task, const uint32_t *records, const struct answers *answers)
{
    uint32_t count = (uint32_t)sum_of(answers->known_counts, answers->counts.count);
    if (answers->counts.count > 1 && !add_threshold_columns(task, answers->known_counts, count))
        return false;
    uint32_t *sizes = task_add_column(task, "size", DTYPE_INT32, count, 0);
    uint32_t *firsts = task_add_column(task, "first_vertex", DTYPE_INT32, count, 0);
    if (!sizes || !firsts)
        return false;
    task->result->arrays[task->result->array_count - 1].holds_vertices = true;
    for (size_t i = 0; i < count; i++, records += SHORT_RECORD) {
        sizes[i] = records[RECORD_SIZE];
        firsts[i] = ~records[RECORD_NOT_FIRST];
    }
    return add_edge_stats(task, &answers->edges, sizes, count);
}

bool label_graph_task(struct task *task)
{
    const struct job *job = task->job;
    const struct thresholds *thresholds = &job->components.thresholds;
    uint32_t count = thresholds->count > 1 ? thresholds->count : 1;
    struct answers answers = {.labels.count = count,
                              .representatives.count = count,
                              .degrees.count = count,
                              .counts.count = count,
                              .known_counts = arena_zeroed(task->arena, count, WORD),
                              .records = arena_zeroed(task->arena, count, sizeof(struct piece))};
    if (!answers.known_counts || !answers.records ||
        !start_edge_answers(task->arena, count, &answers.edges))
        return false;

    task_begin(task);
    task_load_input(task, NULL);
    if (count > 1)
        find_answer_for_each(task, thresholds, &answers);
    else
        find_answer(task, 0, &answers);
    if (!needs_count(job))
        gpu_download(task->run, answers.known_counts, answers.counts.all, (uint64_t)count * WORD);
    if (job->fields & FIELD_LABELS)
        add_rows(task, "labels", &answers.labels)->heading = "label";
    if (job->fields & FIELD_REPRESENTATIVES) {
        struct array *array = add_rows(task, "representatives", &answers.representatives);
        array->heading = "representative";
        array->holds_vertices = true;
    }
    if (job->fields & FIELD_DEGREES)
        add_rows(task, "degrees", &answers.degrees)->heading = "degree";
    add_edge_answers(task, &answers.edges);
    const uint32_t *records =
        job->fields & FIELD_STATS ? download_pieces(task, answers.records, count) : NULL;
    if (!task_end(task))
        return false;

    finish_weights(task, answers.edges.bridge_weights);
    result_add_scalar(task->result, "count", answers.known_counts[0]);
    if (count > 1) {
        result_add_array(task->result, "counts", ARRAY_SUMMARY, DTYPE_INT32, answers.known_counts,
                         count, 0);
        result_add_array(task->result, "edge_counts", ARRAY_SUMMARY, DTYPE_INT32,
                         thresholds->edge_counts, count, 0);
    }
    return !(job->fields & FIELD_STATS) || add_stats(task, records, &answers);
}
