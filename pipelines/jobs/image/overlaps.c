#include "pipelines/jobs/image/overlaps.h"

#include <string.h>

#include "pipelines/jobs/image/fill_holes.h"
#include "pipelines/jobs/image/ranges.h"
#include "pipelines/passes/contacts.h"
#include "pipelines/passes/pixel_walk.h"

struct overlaps task_find_overlaps(struct task *task, struct components *components)
{
    struct gpu_run *run = task->run;
    const struct job *job = task->job;
    struct job given = {
        .raster = job->measure.reference, .batch = job->batch, .rule.by_value = true};
    struct device_image image = upload_image(run, &given);
    struct components reference = components_of(run, &image);
    merge_equal_values(run, &reference);

    struct contacts pairs =
        find_overlaps(run, &image, dense_labels(run, components), components->count,
                      dense_labels(run, &reference), reference.count);
    gpu_address records = measure_components(run, components, false);
    gpu_address reference_records = measure_components(run, &reference, true);
    return (struct overlaps){
        .rows = pairs.count,
        .reference_count = reference.count,
        .labels = task_download_rows(task, pairs.firsts, pairs.count, 1),
        .reference_labels = task_download_rows(task, pairs.seconds, pairs.count, 1),
        .sizes = task_download_rows(task, pairs.totals, pairs.count, 1),
        .records = task_download_rows(task, records, components->count, SHORT_RECORD),
        .reference_records =
            task_download_rows(task, reference_records, reference.count, FULL_RECORD)};
}

static void *add_column(struct task *task, const char *name, enum dtype dtype, uint32_t rows)
{
    void *data = arena_alloc_staged(task->arena, (size_t)rows * dtypes[dtype].size);
    result_add_array(task->result, name, ARRAY_COLUMN, dtype, data, rows, 0)->table = "overlaps";
    return data;
}

bool task_add_overlaps(struct task *task, const struct overlaps *overlaps)
{
    enum dtype dtype = task->job->measure.reference->dtype;
    bool batch = task->job->batch;
    uint32_t rows = overlaps->rows, item_size = pixels_per_item(&task->image);
    result_add_scalar(task->result, "reference_count", overlaps->reference_count);
    uint32_t *items = batch ? add_column(task, "image", DTYPE_INT32, rows) : NULL;
    uint32_t *labels = add_column(task, "a", DTYPE_INT32, rows);
    char *values = add_column(task, "b", dtype, rows);
    uint32_t *sizes = add_column(task, "size", DTYPE_INT32, rows);
    double *ious = add_column(task, "iou", DTYPE_FLOAT64, rows);
    double *dices = add_column(task, "dice", DTYPE_FLOAT64, rows);
    if ((batch && !items) || !labels || !values || !sizes || !ious || !dices)
        return false;

    size_t earlier = 0; // the components in the images before the row's
    for (size_t row = 0; row < rows; row++) {
        const uint32_t *own =
            overlaps->records + (size_t)(overlaps->labels[row] - 1) * SHORT_RECORD;
        const uint32_t *other = overlaps->reference_records +
                                (size_t)(overlaps->reference_labels[row] - 1) * FULL_RECORD;
        uint32_t item = ~own[RECORD_NOT_FIRST] / item_size;
        while (~overlaps->records[earlier * SHORT_RECORD + RECORD_NOT_FIRST] / item_size < item)
            earlier++;
        if (items)
            items[row] = item;
        labels[row] = overlaps->labels[row] - (uint32_t)earlier;
        memcpy(values + row * dtypes[dtype].size, &other[RECORD_VALUE], dtypes[dtype].size);
        double shared = sizes[row] = overlaps->sizes[row];
        double both = (double)own[RECORD_SIZE] + other[RECORD_SIZE];
        ious[row] = shared / (both - shared);
        dices[row] = 2 * shared / both;
    }
    return true;
}
