// Components of an image: an algorithm, then whichever shared passes the options ask for.
#include <inttypes.h>

#include "pipelines/jobs/stats.h"
#include "pipelines/passes/components.h"

static struct labelling run_algorithm(struct task *task, bool count_only)
{
    const struct job *job = task->job;
    struct labelling out = {.count_only = count_only};
    if (task->element_count == 0)
        out.count = out.labels = gpu_alloc_filled(task->run, 1, 0);
    else
        job->algorithm->label_image(task->run, &task->image, &out);
    task->result->iterations = out.iterations;
    return out;
}

// Adds `counts`, and returns the greatest of them.
static uint32_t add_counts(struct task *task, gpu_address item_starts)
{
    size_t items = task->image.items, bytes = (items + 1) * sizeof(uint32_t);
    uint32_t *counts = arena_alloc(task->arena, bytes), greatest = 0;
    if (!counts) {
        gpu_fail(task->run, GPU_NO_HOST_MEMORY);
        return 0;
    }
    gpu_read(task->run, counts, item_starts, bytes);
    for (size_t item = 0; item < items; item++) {
        counts[item] = counts[item + 1] - counts[item];
        greatest = counts[item] > greatest ? counts[item] : greatest;
    }
    result_add_array(task->result, "counts", ARRAY_SUMMARY, DTYPE_INT32, counts, items, 0);
    return greatest;
}

static bool choose_dtype(enum label_dtype asked, uint32_t greatest_label, enum dtype *dtype,
                         struct failure *failure)
{
    enum dtype smallest = greatest_label <= UINT8_MAX    ? DTYPE_UINT8
                          : greatest_label <= UINT16_MAX ? DTYPE_UINT16
                                                         : DTYPE_INT32;
    const enum dtype choices[] = {[LABELS_INT32] = DTYPE_INT32,
                                  [LABELS_UINT16] = DTYPE_UINT16,
                                  [LABELS_UINT8] = DTYPE_UINT8,
                                  [LABELS_SMALLEST] = smallest};
    *dtype = choices[asked];
    return dtypes[*dtype].size >= dtypes[smallest].size ||
           failure_set(failure, FAILURE_IMPOSSIBLE,
                       "There are %" PRIu32 " components, too many for label_dtype=%s. Use %s or "
                       "smallest, or drop some with min_size or largest.",
                       greatest_label, dtypes[*dtype].name, dtypes[smallest].name);
}

bool label_image_task(struct task *task)
{
    const struct job *job = task->job;
    bool wants_labels = job->fields & FIELD_LABELS, wants_stats = job->fields & FIELD_STATS;
    bool filters = job->filter.min_size > 1 || job->filter.largest,
         measures = wants_stats || job->batch;

    task_begin(task);
    struct gpu_run *run = task->run;
    task_load_input(task, NULL);
    struct labelling found = run_algorithm(task, !wants_labels && !filters && !measures);
    struct components components = {
        .image = &task->image, .labels = found.labels, .element_count = task->element_count};
    // Only a pass whose size depends on the count is worth a round trip for it.
    if (filters || measures || job->label_dtype != LABELS_INT32)
        components.count = gpu_read_word(run, found.count);
    else
        gpu_download(run, &components.count, found.count, sizeof components.count);

    if (filters)
        filter_components(run, &components, job->filter.min_size, job->filter.largest);
    gpu_address records = measures ? measure_components(run, &components, wants_stats) : 0;
    gpu_address item_starts =
        job->batch ? find_item_starts(run, &components, records, wants_stats) : 0;
    uint32_t greatest_label = job->batch ? add_counts(task, item_starts) : components.count;

    enum dtype dtype = DTYPE_INT32;
    if (wants_labels &&
        choose_dtype(job->label_dtype, greatest_label, &dtype, task->arena->failure))
        task_add_elements(task, "labels", dtype,
                          finish_labels(run, &components, item_starts, dtypes[dtype].size));
    uint64_t record_bytes = FULL_RECORD * sizeof(uint32_t);
    const uint32_t *stats =
        wants_stats ? task_download(task, records, components.count * record_bytes) : NULL;
    if (!task_end(task))
        return false;
    result_add_scalar(task->result, "count", components.count);
    return !wants_stats || task_add_stats(task, stats, components.count);
}
