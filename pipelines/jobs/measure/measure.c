#include "pipelines/jobs/measure/measure.h"

#include <math.h>

#include "pipelines/jobs/measure/otsu.h"
#include "pipelines/jobs/measure/ranges.h"
#include "pipelines/passes/contacts.h"
#include "pipelines/passes/key_values.h"
#include "pipelines/passes/pixel_walk.h"
#include "shaders.h"

bool measuring_needs_labels(const struct job *job)
{
    return job->measure.kinds || job->fields & (FIELD_CLEANED | FIELD_CONTACTS);
}

void measuring_begin(struct measuring *measuring, struct task *task)
{
    const struct job *job = task->job;
    *measuring = (struct measuring){.task = task,
                                    .input = task->image,
                                    .intensity = task->image,
                                    .intensities.dtype = job->raster->dtype};
    if (job->measure.intensity) {
        struct job plain = {.raster = job->measure.intensity, .batch = job->batch};
        measuring->intensity = upload_image(task->run, &plain);
        measuring->intensities.dtype = plain.raster->dtype;
    }
    measuring->thresholds = task_apply_otsu(task);
}

static const uint32_t *download_rows(struct task *task, gpu_address from, uint32_t rows,
                                     unsigned row_words)
{
    return task_download(task, from, (uint64_t)rows * row_words * sizeof(uint32_t));
}

static void record_intensities(struct measuring *measuring, gpu_address labels, uint32_t count)
{
    struct task *task = measuring->task;
    struct downloaded_intensities *out = &measuring->intensities;
    out->layout = tally_intensities(task->run, &measuring->intensity, labels, count);
    if (out->layout.leads)
        out->leads = download_rows(task, out->layout.leads, count, LEAD_WORDS);
    out->tallies = download_rows(task, out->layout.tallies, count, out->layout.row_words);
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
    measuring->shapes = download_rows(task, args.tallies, count, words);
}

static void add_contact_column(struct task *task, const char *name, gpu_address from, uint32_t rows)
{
    result_add_array(task->result, name, ARRAY_COLUMN, DTYPE_INT32,
                     download_rows(task, from, rows, 1), rows, 0)
        ->table = "contacts";
}

static void add_contacts(struct task *task, struct contacts contacts)
{
    if (task->job->batch)
        add_contact_column(task, "image", contacts.images, contacts.count);
    add_contact_column(task, "a", contacts.lesser, contacts.count);
    add_contact_column(task, "b", contacts.greater, contacts.count);
    add_contact_column(task, "faces", contacts.faces, contacts.count);
}

static bool is_background(const struct measuring *measuring, size_t item, uint64_t key)
{
    const struct pixel_source *source = &measuring->input.source;
    if (measuring->thresholds)
        return (key > measuring->thresholds[item]) == measuring->task->job->rule.invert;
    return (key >= key_of_words(source->low[0], source->low[1]) &&
            key <= key_of_words(source->high[0], source->high[1])) != source->inside;
}

// What a dropped pixel becomes, as a key for each image. It is the first of these that is
// background: the job's `background`, the image's extreme on the background's side, and the type's.
static gpu_address upload_blanks(const struct measuring *measuring)
{
    struct task *task = measuring->task;
    const struct pixel_rule *rule = &task->job->rule;
    const struct pixel_source *source = &measuring->input.source;
    enum dtype dtype = task->job->raster->dtype;
    bool is_plain = !rule->has_threshold && !rule->invert;
    const struct key_range *ranges = NULL;
    uint64_t *blanks = task_scratch(task, measuring->input.items, sizeof *blanks);
    for (size_t item = 0; blanks && item < measuring->input.items; item++) {
        blanks[item] = is_plain ? key_of_words(source->low[0], source->low[1]) : key_of_zero(dtype);
        if (is_background(measuring, item, blanks[item]))
            continue;
        ranges = ranges ? ranges : task_find_ranges(task, &measuring->input);
        if (ranges && ranges[item].least <= ranges[item].greatest)
            blanks[item] = rule->invert ? ranges[item].greatest : ranges[item].least;
        if (!is_background(measuring, item, blanks[item]))
            blanks[item] = key_of_real(dtype, !rule->invert         ? -INFINITY
                                              : dtype == DTYPE_BOOL ? 1
                                                                    : INFINITY);
    }
    return gpu_upload(task->run, blanks, measuring->input.items * sizeof *blanks);
}

static void add_cleaned(const struct measuring *measuring, struct components *components,
                        gpu_address labels)
{
    struct task *task = measuring->task;
    const struct device_image *input = &measuring->input;
    enum dtype dtype = task->job->raster->dtype;
    bool filled = task->job->rule.largest_hole != 0;
    uint64_t bytes = (uint64_t)input->count * dtypes[dtype].size;
    struct gpu_kernel clean = {
        .name = "clean_pixels",
        .shader = &shader_measure_clean,
        .constants = {input->format & ~FORMAT_DELTA, filled, measuring->thresholds != NULL}};
    struct clean_args args = {.source = input->source,
                              .labels = labels,
                              .cleaned = gpu_alloc_words(task->run, divide_up(bytes, 4)),
                              .blanks = upload_blanks(measuring),
                              .count = input->count,
                              .item_size = pixels_per_item(input),
                              .invert = task->job->rule.invert};
    if (filled)
        args.records = measure_components(task->run, components, false);
    if (measuring->thresholds)
        args.thresholds =
            gpu_upload(task->run, measuring->thresholds, input->items * sizeof(uint64_t));
    gpu_dispatch(task->run, &clean, &args,
                 dtypes[dtype].size == 8 ? input->count : divide_up(bytes, 4));
    task_add_elements(task, "cleaned", dtype, args.cleaned);
}

void measuring_record(struct measuring *measuring, struct components *components,
                      gpu_address item_starts)
{
    struct task *task = measuring->task;
    const struct job *job = task->job;
    if (!measuring_needs_labels(job))
        return;
    gpu_address labels = dense_labels(task->run, components);
    if (job->measure.kinds & MEASURE_INTENSITY)
        record_intensities(measuring, labels, components->count);
    if (job->measure.kinds & MEASURE_SHAPE)
        record_shapes(measuring, labels, components->count);
    if (job->fields & FIELD_CLEANED)
        add_cleaned(measuring, components, labels);
    if (job->fields & FIELD_CONTACTS)
        add_contacts(task, find_contacts(task->run, &measuring->input, labels, components->count,
                                         item_starts));
}

static bool add_physical_sizes(struct task *task, const struct array *sizes)
{
    const double *spacing = task->job->measure.spacing;
    uint32_t count = (uint32_t)sizes->shape[0];
    double *column = task_add_column(task, "physical_size", DTYPE_FLOAT64, count, 0);
    for (size_t row = 0; column && row < count; row++)
        column[row] = ((const uint32_t *)sizes->data)[row] * (spacing[2] * spacing[1] * spacing[0]);
    return column != NULL;
}

bool measuring_finish(const struct measuring *measuring)
{
    struct task *task = measuring->task;
    const struct measure_question *asked = &task->job->measure;
    const struct array *sizes = result_find_array(task->result, "size");
    if (!sizes)
        return true;
    return (!asked->has_spacing || add_physical_sizes(task, sizes)) &&
           (!(asked->kinds & MEASURE_INTENSITY) ||
            task_add_intensities(task, sizes, &measuring->intensities)) &&
           (!(asked->kinds & MEASURE_SHAPE) || task_add_shapes(task, sizes, measuring->shapes));
}
