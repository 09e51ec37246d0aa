#include "pipelines/jobs/image/measure.h"

#include "pipelines/jobs/image/cleaned.h"
#include "pipelines/jobs/image/otsu.h"
#include "pipelines/jobs/image/ranges.h"
#include "pipelines/passes/contacts.h"
#include "pipelines/passes/distance.h"
#include "pipelines/passes/pixel_walk.h"
#include "shaders.h"

void measuring_begin(struct measuring *measuring, struct task *task)
{
    const struct job *job = task->job;
    *measuring = (struct measuring){.task = task,
                                    .input = task->image,
                                    .intensity = task->image,
                                    .intensities.raster = job->raster};
    if (job->measure.intensity) {
        struct job plain = {.raster = job->measure.intensity, .batch = job->batch};
        measuring->intensity = upload_image(task->run, &plain);
        measuring->intensities.raster = plain.raster;
    }
    measuring->thresholds = task_apply_otsu(task);
}

static void record_intensities(struct measuring *measuring, gpu_address labels, uint32_t count)
{
    struct task *task = measuring->task;
    const struct device_image *image = &measuring->intensity;
    struct downloaded_intensities *out = &measuring->intensities;
    unsigned kinds = task->job->measure.kinds;
    if (kinds & MEASURE_MEDIAN)
        out->medians = task_download_rows(task, find_medians(task->run, image, labels, count),
                                          count, MEDIAN_WORDS);
    if (!(kinds & (MEASURE_INTENSITY | MEASURE_WEIGHTED_CENTROID)))
        return;
    unsigned axes = !(kinds & MEASURE_WEIGHTED_CENTROID) ? 0 : image->volume ? 3 : 2;
    out->layout = tally_intensities(task->run, image, labels, count, axes);
    if (out->layout.leads)
        out->leads = task_download_rows(task, out->layout.leads, count, LEAD_WORDS);
    out->tallies = task_download_rows(task, out->layout.tallies, count, out->layout.row_words);
}

static void record_shapes(struct measuring *measuring, gpu_address labels, uint32_t count)
{
    struct task *task = measuring->task;
    unsigned axes = measuring->input.volume ? 3 : 2, words = SHAPE_WORDS(axes);
    struct gpu_kernel tally = {
        .name = "tally_shapes", .shader = &shader_measure_shape, .constants = {axes}};
    struct shape_args args = {.labels = labels,
                              .tallies = gpu_alloc_filled(task->run, (uint64_t)count * words, 0),
                              .walk = pixel_walk_of(&measuring->input)};
    gpu_dispatch_groups(task->run, &tally, &args, pixel_walk_groups(args.walk));
    measuring->shapes = task_download_rows(task, args.tallies, count, words);
}

static void add_contact_column(struct task *task, const char *name, gpu_address from, uint32_t rows)
{
    result_add_array(task->result, name, ARRAY_COLUMN, DTYPE_INT32,
                     task_download_rows(task, from, rows, 1), rows, 0)
        ->table = "contacts";
}

static void add_contacts(struct task *task, struct contacts contacts)
{
    if (task->job->batch)
        add_contact_column(task, "image", contacts.images, contacts.count);
    add_contact_column(task, "a", contacts.firsts, contacts.count);
    add_contact_column(task, "b", contacts.seconds, contacts.count);
    add_contact_column(task, "faces", contacts.totals, contacts.count);
}

void measuring_record(struct measuring *measuring, struct objects *objects, gpu_address item_starts)
{
    struct task *task = measuring->task;
    struct gpu_run *run = task->run;
    const struct job *job = task->job;
    struct components *components = &objects->components;
    if (job->measure.kinds & MEASURES_OF_INTENSITY)
        record_intensities(measuring, dense_labels(run, components), components->count);
    if (job->measure.kinds & MEASURE_SHAPE)
        record_shapes(measuring, dense_labels(run, components), components->count);
    if (job->fields & FIELD_CLEANED)
        task_add_cleaned(task, &measuring->input, objects, measuring->thresholds);
    if (job->fields & FIELD_EDT)
        task_add_elements(task, "edt", DTYPE_FLOAT32,
                          distances_to_background(run, components, job->measure.spacing));
    if (job->fields & FIELD_CONTACTS)
        add_contacts(task, find_contacts(run, &measuring->input, dense_labels(run, components),
                                         components->count, item_starts));
    if (job->fields & FIELD_OVERLAPS)
        measuring->overlaps = task_find_overlaps(task, components);
    if (job->measure.overlay)
        task_add_backdrop(task, &measuring->input);
}

// Says what the lengths in the result are measured in.
static bool add_spacing(struct task *task)
{
    const struct measure_question *asked = &task->job->measure;
    unsigned axes = task->image.volume ? 3 : 2;
    task->result->unit = asked->unit;
    if (!asked->has_spacing)
        return true;
    double *spacing = arena_alloc(task->arena, axes * sizeof *spacing);
    for (unsigned axis = 0; spacing && axis < axes; axis++)
        spacing[axis] = asked->spacing[axes - 1 - axis];
    result_add_array(task->result, "spacing", ARRAY_SUMMARY, DTYPE_FLOAT64, spacing, axes, 0);
    return spacing != NULL;
}

bool measuring_finish(const struct measuring *measuring)
{
    struct task *task = measuring->task;
    unsigned kinds = task->job->measure.kinds;
    const struct array *sizes = result_find_array(task->result, "size");
    if (kinds & MEASURES_OF_INTENSITY &&
        !task_add_intensities(task, sizes, &measuring->intensities))
        return false;
    if (kinds & MEASURE_SHAPE && !task_add_shapes(task, sizes, measuring->shapes))
        return false;
    if (task->job->fields & FIELD_OVERLAPS && !task_add_overlaps(task, &measuring->overlaps))
        return false;
    return add_spacing(task);
}
