// An image's labels as the caller gets them: dense or as runs, and as narrow as was asked.
#include "pipelines/jobs/image/label_reply.h"

#include <inttypes.h>

#include "pipelines/values/runs.h"

_Static_assert(RUNS_INDEX_BLOCK == SUM_BLOCK * 32, "the ranks of the starts serve as the index");

static enum dtype smallest_dtype(uint32_t greatest_label)
{
    return greatest_label <= UINT8_MAX    ? DTYPE_UINT8
           : greatest_label <= UINT16_MAX ? DTYPE_UINT16
                                          : DTYPE_INT32;
}

static bool choose_dtype(enum label_dtype asked, uint32_t greatest_label, enum dtype *dtype,
                         struct failure *failure)
{
    enum dtype smallest = smallest_dtype(greatest_label);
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

static void add_dense(struct task *task, struct components *components,
                      const struct batch_items *items, enum dtype dtype)
{
    const struct label_runs *runs = &components->runs;
    gpu_address labels = components->labels;
    if (!labels || items->starts || dtype != DTYPE_INT32) {
        gpu_address numbered =
            finish_labels(task->run, components, items, runs->labels, runs->count, sizeof(int32_t));
        labels = paint_runs(task->run, &runs->planes, components->element_count, numbered,
                            sizeof(int32_t), dtypes[dtype].size);
    }
    task_add_elements(task, "labels", dtype, labels);
}

// Whether each run that the caller sent has one label, and the pixels outside them have none.
static bool request_runs_serve(const struct job *job, uint32_t row)
{
    const struct raster_runs *sent = job->raster->runs;
    const struct pixel_rule *rule = &job->rule;
    if (!sent || sent->row != row || job->measure.otsu)
        return false;
    if (rule->largest_hole || rule->splits || rule->expansion > 0)
        return false;
    bool zero_is_background =
        !rule->invert && !rule->no_background &&
        (rule->has_threshold ? rule->threshold.real >= 0 : rule->background.real == 0);
    if (sent->value_size)
        return zero_is_background || !sent->mask;
    // A plain mask's runs are not found apart, so they must be the very ones that were labelled.
    return zero_is_background && !sent->breaks && rule->threshold.real < 1;
}

// As whole 64-bit words, which a painter can read in place. Allocations have room for the last.
static const void *download_plane(struct task *task, gpu_address plane, uint32_t pixel_count)
{
    uint64_t words = divide_up(pixel_count, 32);
    if (words % 2 != 0)
        gpu_fill(task->run, plane + words * sizeof(uint32_t), 1, 0);
    return task_download(task, plane, divide_up(words, 2) * sizeof(uint64_t));
}

static void download_runs(struct task *task, const struct components *components,
                          const struct batch_items *items, struct raster_runs *reply)
{
    const struct device_image *image = components->image;
    struct label_runs runs = components->runs;
    reply->of_request = request_runs_serve(task->job, reply->row);
    if (reply->of_request && task->job->raster->runs->value_size) {
        runs.planes = task->image.sent;
        runs.count = task->job->raster->runs->count;
        runs.labels = sample_labels(task->run, image, &components->runs, &runs.planes, runs.count);
    }
    reply->count = runs.count;
    gpu_address values =
        finish_labels(task->run, components, items, runs.labels, runs.count, reply->value_size);
    reply->values = task_download(task, values, (uint64_t)runs.count * reply->value_size);
    reply->index = task_download(task, runs.planes.starts.before_block,
                                 divide_up(image->count, RUNS_INDEX_BLOCK) * sizeof(uint32_t));
    if (!reply->of_request)
        reply->mask = download_plane(task, runs.planes.mask, image->count);
    if (!reply->of_request && components->touching)
        reply->breaks = download_plane(task, runs.planes.starts.roots, image->count);
}

static void add_runs(struct task *task, const struct components *components,
                     const struct batch_items *items, enum dtype dtype, uint32_t greatest_label)
{
    struct raster *labels = arena_alloc(task->arena, sizeof *labels);
    struct raster_runs *runs = arena_alloc(task->arena, sizeof *runs);
    if (!labels || !runs)
        return;
    *runs =
        (struct raster_runs){.value_size = dtypes[smallest_dtype(greatest_label)].size, .row = 1};
    *labels = (struct raster){.runs = runs, .dtype = dtype, .rank = task->job->raster->rank};
    for (unsigned axis = 0; axis < labels->rank; axis++) {
        labels->shape[axis] = task->job->raster->shape[axis];
        if (labels->shape[axis] > 1 && axis >= task->job->batch)
            runs->row = labels->shape[axis];
    }
    if (components->element_count)
        download_runs(task, components, items, runs);
    task->result->label_runs = labels;
}

void task_add_labels(struct task *task, struct components *components,
                     const struct batch_items *items)
{
    const struct job *job = task->job;
    uint32_t greatest_label = components->count;
    if (items->starts && (job->labels_as_runs || job->label_dtype != LABELS_INT32))
        greatest_label = gpu_read_word(task->run, items->greatest);
    enum dtype dtype;
    if (!choose_dtype(job->label_dtype, greatest_label, &dtype, task->arena->failure))
        return;
    if (job->labels_as_runs)
        add_runs(task, components, items, dtype, greatest_label);
    else
        add_dense(task, components, items, dtype);
}
