// The device's component records, rearranged as the columns of `stats`.
#include "pipelines/jobs/stats.h"

#include <string.h>

#include "shaders/components/args.h"

static double mean_of(const uint32_t sum_words[2], uint32_t size)
{
    uint64_t sum = sum_words[0] | (uint64_t)sum_words[1] << 32;
    // Past 2^53 the sum itself would be rounded before the division.
    return sum >> 53 ? (double)((long double)sum / size) : (double)sum / size;
}

static bool add_geometry(struct task *task, const uint32_t *records, uint32_t count)
{
    unsigned axes = task->image.volume ? 3 : 2;
    uint32_t *sizes = task_add_column(task, "size", DTYPE_INT32, count, 0);
    uint32_t *starts = task_add_column(task, "bbox_start", DTYPE_INT32, count, axes);
    uint32_t *stops = task_add_column(task, "bbox_stop", DTYPE_INT32, count, axes);
    double *centroids = task_add_column(task, "centroid", DTYPE_FLOAT64, count, axes);
    if (!sizes || !starts || !stops || !centroids)
        return false;
    for (size_t i = 0; i < count; i++, records += FULL_RECORD) {
        sizes[i] = records[RECORD_SIZE];
        for (size_t axis = axes; axis-- > 0;) { // records have x first, and arrays have it last
            *starts++ = ~records[RECORD_NOT_LEAST + axis];
            *stops++ = records[RECORD_GREATEST + axis] + 1;
            *centroids++ = mean_of(&records[RECORD_SUMS + 2 * axis], sizes[i]);
        }
    }
    return true;
}

static bool add_items(struct task *task, const uint32_t *records, uint32_t count)
{
    const struct device_image *image = &task->image;
    uint32_t *items = task_add_column(task, "image", DTYPE_INT32, count, 0);
    for (size_t i = 0; items && i < count; i++, records += FULL_RECORD)
        items[i] = ~records[RECORD_NOT_FIRST] / (image->count / image->items);
    return items != NULL;
}

static bool add_values(struct task *task, const uint32_t *records, uint32_t count)
{
    enum dtype dtype = task->job->raster->dtype;
    char *values = task_add_column(task, "value", dtype, count, 0);
    for (size_t i = 0; values && i < count; i++, records += FULL_RECORD)
        memcpy(values + i * dtypes[dtype].size, &records[RECORD_VALUE], dtypes[dtype].size);
    return values != NULL;
}

bool task_add_stats(struct task *task, const uint32_t *records, uint32_t count)
{
    const struct job *job = task->job;

    return (!job->batch || add_items(task, records, count)) && add_geometry(task, records, count) &&
           (!job->rule.by_value || add_values(task, records, count));
}
