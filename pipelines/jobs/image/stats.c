// The device's component records, rearranged as the columns of `stats`.
#include "pipelines/jobs/image/stats.h"

#include <string.h>

#include "pipelines/jobs/image/rows.h"
#include "pipelines/passes/pixel_walk.h"
#include "shaders/components/args.h"

// Those that the job has no use for are NULL.
struct stats_columns {
    const uint32_t *records;
    unsigned axes, value_size;
    uint32_t item_size;
    double pixel_size;
    uint32_t *items, *sizes, *starts, *stops;
    double *centroids, *physical_sizes;
    char *values;
};

static double mean_of(const uint32_t sum_words[2], uint32_t size)
{
    uint64_t sum = sum_words[0] | (uint64_t)sum_words[1] << 32;
    // Past 2^53 the sum itself would be rounded before the division.
    return sum >> 53 ? (double)((long double)sum / size) : (double)sum / size;
}

static bool fill_stats(const void *context, size_t first, size_t end)
{
    const struct stats_columns columns = *(const struct stats_columns *)context;
    for (size_t row = first; row < end; row++) {
        const uint32_t *record = columns.records + row * FULL_RECORD;
        uint32_t size = columns.sizes[row] = record[RECORD_SIZE];
        for (size_t axis = 0; axis < columns.axes; axis++) {
            size_t cell = (row + 1) * columns.axes - 1 - axis; // records have x first, arrays last
            columns.starts[cell] = ~record[RECORD_NOT_LEAST + axis];
            columns.stops[cell] = record[RECORD_GREATEST + axis] + 1;
            columns.centroids[cell] = mean_of(&record[RECORD_SUMS + 2 * axis], size);
        }
        if (columns.items)
            columns.items[row] = ~record[RECORD_NOT_FIRST] / columns.item_size;
        if (columns.values)
            memcpy(columns.values + row * columns.value_size, &record[RECORD_VALUE],
                   columns.value_size);
        if (columns.physical_sizes)
            columns.physical_sizes[row] = size * columns.pixel_size;
    }
    return true;
}

bool task_add_stats(struct task *task, const uint32_t *records, uint32_t count)
{
    const struct job *job = task->job;
    struct stats_columns columns = {.records = records,
                                    .axes = task->image.volume ? 3 : 2,
                                    .value_size = dtypes[job->raster->dtype].size,
                                    .item_size = pixels_per_item(&task->image),
                                    .pixel_size = physical_pixel_size(&job->measure)};
    if (job->batch)
        columns.items = task_add_column(task, "image", DTYPE_INT32, count, 0);
    columns.sizes = task_add_column(task, "size", DTYPE_INT32, count, 0);
    columns.starts = task_add_column(task, "bbox_start", DTYPE_INT32, count, columns.axes);
    columns.stops = task_add_column(task, "bbox_stop", DTYPE_INT32, count, columns.axes);
    columns.centroids = task_add_column(task, "centroid", DTYPE_FLOAT64, count, columns.axes);
    if (job->rule.by_value)
        columns.values = task_add_column(task, "value", job->raster->dtype, count, 0);
    if (job->measure.has_spacing)
        columns.physical_sizes = task_add_column(task, "physical_size", DTYPE_FLOAT64, count, 0);
    return task->arena->failure->kind == FAILURE_NONE && fill_rows(count, fill_stats, &columns);
}
