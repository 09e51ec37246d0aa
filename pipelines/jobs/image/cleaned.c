#include "pipelines/jobs/image/cleaned.h"

#include <math.h>

#include "pipelines/jobs/image/ranges.h"
#include "pipelines/passes/key_values.h"
#include "pipelines/passes/pixel_walk.h"
#include "shaders.h"

struct blanking {
    struct task *task;
    const struct device_image *input;
    const uint64_t *thresholds;
    const struct key_range *ranges; // of each image, once one was needed
};

static bool is_background(const struct blanking *blanking, size_t item, uint64_t key)
{
    const struct pixel_source *source = &blanking->input->source;
    if (blanking->thresholds)
        return (key > blanking->thresholds[item]) == blanking->task->job->rule.invert;
    return (key >= key_of_words(source->low[0], source->low[1]) &&
            key <= key_of_words(source->high[0], source->high[1])) != source->inside;
}

// What a dropped pixel becomes, as a key. It is the first of these that is background: the job's
// `background`, the image's extreme on the background's side, and the type's.
static uint64_t blank_of(struct blanking *blanking, size_t item)
{
    const struct pixel_rule *rule = &blanking->task->job->rule;
    const struct pixel_source *source = &blanking->input->source;
    enum dtype dtype = blanking->task->job->raster->dtype;
    bool is_plain = !rule->has_threshold && !rule->invert && !rule->no_background;
    uint64_t blank = is_plain ? key_of_words(source->low[0], source->low[1]) : key_of_zero(dtype);
    if (rule->no_background || is_background(blanking, item, blank))
        return blank;
    if (!blanking->ranges)
        blanking->ranges = task_find_ranges(blanking->task, blanking->input);
    const struct key_range *ranges = blanking->ranges;
    if (ranges && ranges[item].least <= ranges[item].greatest)
        blank = rule->invert ? ranges[item].greatest : ranges[item].least;
    if (is_background(blanking, item, blank))
        return blank;
    return key_of_real(dtype, !rule->invert ? -INFINITY : dtype == DTYPE_BOOL ? 1 : INFINITY);
}

static gpu_address upload_blanks(struct blanking blanking)
{
    const struct raster *raster = blanking.task->job->raster;
    size_t items = blanking.input->items;
    struct {
        uint64_t dropped, no_data;
    } *blanks = task_scratch(blanking.task, items, sizeof *blanks);
    for (size_t item = 0; blanks && item < items; item++) {
        key_store(raster->dtype, blank_of(&blanking, item), &blanks[item].dropped, 0);
        blanks[item].no_data =
            raster->geometry.has_no_data ? raster->geometry.no_data : blanks[item].dropped;
    }
    return gpu_upload(blanking.task->run, blanks, items * sizeof *blanks);
}

void task_add_cleaned(struct task *task, const struct device_image *input, struct objects *objects,
                      const uint64_t *thresholds)
{
    enum dtype dtype = task->job->raster->dtype;
    uint64_t words = divide_up((uint64_t)input->count * dtypes[dtype].size, 4);
    struct clean_args args = {.source = input->source,
                              .foreground = objects->foreground,
                              .labels = dense_labels(task->run, &objects->components),
                              .kept = objects->kept,
                              .heirs = objects->heirs,
                              .values = objects->components.values,
                              .blanks =
                                  upload_blanks((struct blanking){task, input, thresholds, NULL}),
                              .cleaned = gpu_alloc_words(task->run, words),
                              .count = input->count,
                              .item_size = pixels_per_item(input)};
    struct gpu_kernel clean = {.name = "clean_pixels",
                               .shader = &shader_measure_clean,
                               .constants = {input->format & ~FORMAT_DELTA, args.values != 0,
                                             args.kept != 0, args.heirs != 0,
                                             args.foreground != 0}};
    gpu_dispatch(task->run, &clean, &args, dtypes[dtype].size == 8 ? input->count : words);
    task_add_elements(task, "cleaned", dtype, args.cleaned);
}

// One scale serves all the images of a batch, so that they can be compared.
static gpu_address upload_shades(struct task *task, const struct device_image *input)
{
    enum dtype dtype = task->job->raster->dtype;
    struct device_image whole = image_as_row(input);
    const struct key_range *range = task_find_ranges(task, &whole);
    uint64_t *edges = task_scratch(task, SHADES, sizeof *edges);
    if (!range || !edges)
        return 0;
    double least = key_as_real(dtype, range->least), greatest = key_as_real(dtype, range->greatest);
    for (unsigned shade = 1; range->least <= range->greatest && shade < SHADES; shade++) {
        double part = (shade - 0.5) / (SHADES - 1);
        edges[shade] = range->least == range->greatest
                           ? range->least
                           : key_of_real(dtype, least * (1 - part) + greatest * part);
    }
    return gpu_upload(task->run, edges, SHADES * sizeof *edges);
}

void task_add_backdrop(struct task *task, const struct device_image *input)
{
    bool colour = task->job->raster->colour;
    struct gpu_kernel shade = {.name = "shade_pixels",
                               .shader = &shader_measure_backdrop,
                               .constants = {input->format & ~FORMAT_DELTA, colour}};
    struct backdrop_args args = {.source = input->source,
                                 .edges = colour ? 0 : upload_shades(task, input),
                                 .colours = gpu_alloc_words(task->run, input->count)};
    gpu_dispatch(task->run, &shade, &args, input->count);
    task_add_elements(task, "backdrop", DTYPE_UINT32, args.colours);
}
