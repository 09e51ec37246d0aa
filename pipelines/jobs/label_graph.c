// Components of a graph: an algorithm, then whichever shared passes the options ask for.
#include "pipelines/jobs/task.h"
#include "pipelines/passes/components.h"

static bool add_stats(struct task *task, const uint32_t *records, uint32_t count)
{
    uint32_t *sizes = task_add_column(task, "size", DTYPE_INT32, count, 0);
    uint32_t *firsts = task_add_column(task, "first_vertex", DTYPE_INT32, count, 0);
    if (!sizes || !firsts)
        return false;
    task->result->arrays[task->result->array_count - 1].holds_vertices = true;
    for (size_t i = 0; i < count; i++, records += SHORT_RECORD) {
        sizes[i] = records[RECORD_SIZE];
        firsts[i] = ~records[RECORD_NOT_FIRST];
    }
    return true;
}

bool label_graph_task(struct task *task)
{
    const struct job *job = task->job;
    bool wants_labels = job->fields & FIELD_LABELS, wants_stats = job->fields & FIELD_STATS;
    bool filters = job->filter.min_size > 1 || job->filter.largest;

    task_begin(task);
    struct gpu_run *run = task->run;
    task_load_input(task, NULL);
    struct labelling found = {.count_only = !wants_labels && !filters && !wants_stats};
    if (task->element_count == 0)
        found.count = found.labels = gpu_alloc_filled(run, 1, 0);
    else
        job->algorithm->label_graph(run, &task->graph, &found);
    task->result->iterations = found.iterations;
    struct components components = {.labels = found.labels, .element_count = task->element_count};
    // Only a pass whose size depends on the count is worth a round trip for it.
    if (filters || wants_stats)
        components.count = gpu_read_word(run, found.count);
    else
        gpu_download(run, &components.count, found.count, sizeof components.count);

    if (filters)
        filter_components(run, &components, job->filter.min_size, job->filter.largest);
    if (wants_labels)
        task_add_elements(task, "labels", DTYPE_INT32, components.labels);
    const uint32_t *records = NULL;
    if (wants_stats)
        records = task_download(task, measure_components(run, &components, false),
                                (uint64_t)components.count * SHORT_RECORD * sizeof *records);
    if (!task_end(task))
        return false;
    result_add_scalar(task->result, "count", components.count);
    return !wants_stats || add_stats(task, records, components.count);
}
