// Components of an image: an algorithm, then whichever shared passes the options ask for.
#include "pipelines/jobs/image/label_reply.h"
#include "pipelines/jobs/image/measure.h"
#include "pipelines/jobs/image/ranges.h"
#include "pipelines/jobs/image/stats.h"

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
    bool wants_stats = job->fields & FIELD_STATS;

    task_begin(task);
    task_load_input(task, NULL);
    struct measuring measuring;
    measuring_begin(&measuring, task);
    struct objects objects;
    task_find_objects(task, &measuring.input, &objects);
    struct components *components = &objects.components;

    gpu_address records =
        wants_stats || job->batch ? measure_components(task->run, components, wants_stats) : 0;
    struct batch_items items = {0};
    if (job->batch)
        items = add_counts(task, components, records, wants_stats);
    measuring_record(&measuring, &objects, items.starts);
    if (job->fields & FIELD_LABELS)
        task_add_labels(task, components, &items);
    const uint32_t *stats =
        wants_stats ? task_download_rows(task, records, components->count, FULL_RECORD) : NULL;
    if (!task_end(task))
        return false;
    result_add_scalar(task->result, "count", components->count);
    return (!wants_stats || task_add_stats(task, stats, components->count)) &&
           measuring_finish(&measuring);
}
