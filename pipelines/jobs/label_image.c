// Components of an image: an algorithm, then whichever shared passes the options ask for.
#include "pipelines/jobs/fill_holes.h"
#include "pipelines/jobs/label_reply.h"
#include "pipelines/jobs/measure/measure.h"
#include "pipelines/jobs/stats.h"

// With `for_passes`, the runs and the count are ready on return. Otherwise nothing waits for the
// device, and the count arrives when the task ends.
static void find_components(struct task *task, bool for_passes, struct components *components)
{
    struct gpu_run *run = task->run;
    if (components->element_count == 0)
        return;
    struct labelling found = {.count_only = !for_passes && !(task->job->fields & FIELD_LABELS),
                              .runs_wanted = for_passes};
    task->job->algorithm->label_image(run, components->image, &found);
    task->result->iterations = found.iterations;
    components->labels = found.labels;
    components->runs = found.runs;
    if (!for_passes) {
        gpu_download(run, &components->count, found.count, sizeof components->count);
    } else if (found.labels) {
        components->runs = runs_of_labels(run, components->image, found.labels);
        components->count = gpu_read_word(run, found.count);
    } else {
        components->count = found.runs.component_count;
    }
}

static struct batch_items add_counts(struct task *task, const struct components *components,
                                     gpu_address records, bool geometry)
{
    struct batch_items items = find_batch_items(task->run, components, records, geometry);
    uint64_t count = components->image->items;
    result_add_array(task->result, "counts", ARRAY_SUMMARY, DTYPE_INT32,
                     task_download(task, items.counts, count * sizeof(int32_t)), count, 0);
    return items;
}

bool label_image_task(struct task *task)
{
    const struct job *job = task->job;
    bool wants_stats = job->fields & FIELD_STATS, filters = filter_is_set(&job->filter);
    bool for_passes = filters || job->batch || job->measure.given ||
                      job->fields & ~(unsigned)FIELD_LABELS || job->labels_as_runs ||
                      job->label_dtype != LABELS_INT32;

    task_begin(task);
    struct gpu_run *run = task->run;
    task_load_input(task, NULL);
    struct measuring measuring;
    measuring_begin(&measuring, task);
    struct device_image image = task->image;
    if (job->rule.largest_hole && image.count)
        image = fill_holes(run, &task->image, job->rule.largest_hole);
    struct components components = {.image = &image, .element_count = task->element_count};
    find_components(task, for_passes, &components);
    if (job->measure.given)
        merge_equal_values(run, &components);
    if (filters)
        apply_filter(run, &components, &job->filter);

    gpu_address records =
        wants_stats || job->batch ? measure_components(run, &components, wants_stats) : 0;
    struct batch_items items = {0};
    if (job->batch)
        items = add_counts(task, &components, records, wants_stats);
    measuring_record(&measuring, &components, items.starts);
    if (job->fields & FIELD_LABELS)
        task_add_labels(task, &components, &items);
    uint64_t record_bytes = FULL_RECORD * sizeof(uint32_t);
    const uint32_t *stats =
        wants_stats ? task_download(task, records, components.count * record_bytes) : NULL;
    if (!task_end(task))
        return false;
    result_add_scalar(task->result, "count", components.count);
    return (!wants_stats || task_add_stats(task, stats, components.count)) &&
           measuring_finish(&measuring);
}
