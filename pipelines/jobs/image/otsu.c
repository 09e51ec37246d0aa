// Otsu's threshold (1979), with scikit-image's bins: one for each integer, or FLOAT_BINS between
// the least float and the greatest. The device makes each image's histogram and applies its
// threshold. The host only scores the bins, in the doubles and the order that decide scikit-image's
// ties.
#include "pipelines/jobs/image/otsu.h"

#include <math.h>

#include "pipelines/jobs/image/ranges.h"
#include "pipelines/passes/key_values.h"
#include "pipelines/passes/pixel_walk.h"
#include "pipelines/passes/value_groups.h"
#include "shaders.h"
#include "shaders/otsu/args.h"

// Counters are used up to this many, or a quarter of the pixels. Beyond that, pixels are sorted.
enum { AMPLE_COUNTERS = 1 << 20 };

struct bin {
    uint64_t key; // of its centre
    double count, moment;
    double count_so_far, moment_so_far;
};

struct otsu {
    struct task *task;
    enum dtype dtype; // of the keys: a colour's luma is a whole number
    bool is_float;
    const struct key_range *ranges;
    uint64_t *thresholds;

    struct bin *bins; // those of one image that are not empty, in ascending order
    size_t bin_count;
};

// One image's range, and for floats the bins in it.
struct scale {
    enum dtype dtype;
    struct key_range range;
    double least, greatest, step;
};

static struct scale scale_of(const struct otsu *otsu, size_t item)
{
    struct scale scale = {.dtype = otsu->dtype, .range = otsu->ranges[item]};
    if (otsu->is_float && scale.range.least <= scale.range.greatest) {
        scale.least = key_as_real(scale.dtype, scale.range.least);
        scale.greatest = key_as_real(scale.dtype, scale.range.greatest);
        scale.step = scale.greatest / FLOAT_BINS - scale.least / FLOAT_BINS;
    }
    return scale;
}

// Where a float bin starts, as numpy.linspace has it.
static uint64_t edge_of(const struct scale *scale, unsigned bin)
{
    double edge = bin * scale->step + scale->least;
    return key_of_real(scale->dtype,
                       bin < FLOAT_BINS && edge < scale->greatest ? edge : scale->greatest);
}

static unsigned float_bin_of(const struct scale *scale, uint64_t key)
{
    unsigned bin = 0;
    for (unsigned step = FLOAT_BINS / 2; step > 0; step /= 2)
        bin += key < edge_of(scale, bin + step) ? 0 : step;
    return bin;
}

static void add_bin(struct otsu *otsu, const struct scale *scale, uint64_t bin, uint32_t count)
{
    uint64_t centre = scale->range.least + bin;
    if (otsu->is_float) {
        double start = key_as_real(scale->dtype, edge_of(scale, (unsigned)bin));
        double stop = key_as_real(scale->dtype, edge_of(scale, (unsigned)bin + 1));
        centre = key_of_real(scale->dtype, start / 2 + stop / 2);
    }
    otsu->bins[otsu->bin_count++] = (struct bin){.key = centre, .count = count};
}

// Takes the first bin after which a cut parts the two classes best, and empties the list.
static void choose_threshold(struct otsu *otsu, size_t item)
{
    struct bin *bins = otsu->bins;
    // Doubles would lose the differences between 64-bit integers that are far from 0.
    bool shifts = !otsu->is_float && dtypes[otsu->dtype].size == 8 &&
                  fabs(key_as_real(otsu->dtype, otsu->ranges[item].least)) > 0x1p32;
    double count = 0, moment = 0, best = -1;
    for (size_t i = 0; i < otsu->bin_count; i++) {
        bins[i].moment = bins[i].count * (shifts ? (double)(bins[i].key - bins[0].key)
                                                 : key_as_real(otsu->dtype, bins[i].key));
        bins[i].count_so_far = count += bins[i].count;
        bins[i].moment_so_far = moment += bins[i].moment;
    }
    otsu->thresholds[item] = otsu->bin_count ? bins[0].key : key_of_zero(otsu->dtype);
    count = moment = 0;
    for (size_t i = otsu->bin_count; i-- > 1;) {
        const struct bin *below = &bins[i - 1];
        count += bins[i].count;
        moment += bins[i].moment;
        double gap = below->moment_so_far / below->count_so_far - moment / count;
        double variance = below->count_so_far * count * (gap * gap);
        if (variance >= best) {
            best = variance;
            otsu->thresholds[item] = below->key;
        }
    }
    otsu->bin_count = 0;
}

static void choose_by_counting(struct otsu *otsu, uint32_t bins)
{
    struct task *task = otsu->task;
    size_t items = task->image.items, edges_each = otsu->is_float ? bins : 1;
    size_t edge_count = items * edges_each;
    uint64_t *edges = task_scratch(task, edge_count, sizeof *edges);
    for (size_t item = 0; edges && item < items; item++) {
        struct scale scale = scale_of(otsu, item);
        for (unsigned bin = 0; bin < edges_each; bin++)
            edges[item * edges_each + bin] = bin ? edge_of(&scale, bin) : scale.range.least;
    }
    struct gpu_kernel count_bins = {
        .name = "count_bins", .shader = &shader_otsu_histogram, .constants = {task->image.format}};
    struct histogram_args args = {.source = task->image.source,
                                  .edges = gpu_upload(task->run, edges, edge_count * sizeof *edges),
                                  .tallies = gpu_alloc_filled(task->run, items * bins, 0),
                                  .walk = pixel_walk_of(&task->image),
                                  .bins = bins};
    gpu_dispatch_groups(task->run, &count_bins, &args, pixel_walk_groups(args.walk));
    uint32_t *counts = task_read_words(task, args.tallies, items * bins);
    otsu->bins = task_scratch(task, bins, sizeof *otsu->bins);
    for (size_t item = 0; otsu->bins && item < items; item++) {
        struct scale scale = scale_of(otsu, item);
        for (uint32_t bin = 0; bin < bins; bin++)
            if (counts[item * bins + bin])
                add_bin(otsu, &scale, bin, counts[item * bins + bin]);
        choose_threshold(otsu, item);
    }
    arena_free(task->arena, counts);
    arena_free(task->arena, edges);
}

static void choose_by_sorting(struct otsu *otsu)
{
    struct task *task = otsu->task;
    const struct device_image *image = &task->image;
    struct value_groups groups = group_by_value(task->run, image, 0, image->count);
    uint32_t *starts = task_read_words(task, groups.starts, (size_t)groups.count + 1);
    uint32_t *shared = task_read_words(task, groups.identities, (size_t)groups.count * GROUP_WORDS);
    uint32_t most = groups.count < pixels_per_item(image) ? groups.count : pixels_per_item(image);
    otsu->bins = task_scratch(task, most, sizeof *otsu->bins);
    const uint32_t *identity = shared;
    for (size_t item = 0, group = 0; otsu->bins && item < image->items; item++) {
        struct scale scale = scale_of(otsu, item);
        uint64_t last_bin = 0;
        for (; group < groups.count && identity[GROUP_ITEM] == item;
             group++, identity += GROUP_WORDS) {
            uint64_t key = key_of_words(identity[GROUP_KEY], identity[GROUP_KEY + 1]);
            if (key < scale.range.least || key > scale.range.greatest) // an infinity
                continue;
            uint64_t bin = otsu->is_float ? float_bin_of(&scale, key) : key - scale.range.least;
            if (otsu->bin_count == 0 || bin != last_bin)
                add_bin(otsu, &scale, bin, 0);
            otsu->bins[otsu->bin_count - 1].count += starts[group + 1] - starts[group];
            last_bin = bin;
        }
        choose_threshold(otsu, item);
        if (item % 1024 == 0 && !arena_check_wanted(task->arena)) {
            gpu_fail(task->run, GPU_CANCELLED);
            break;
        }
    }
    arena_free(task->arena, starts);
    arena_free(task->arena, shared);
}

static void choose_thresholds(struct otsu *otsu)
{
    const struct device_image *image = &otsu->task->image;
    uint64_t last_bin = otsu->is_float ? FLOAT_BINS - 1 : 0;
    for (size_t item = 0; !otsu->is_float && item < image->items; item++) {
        struct key_range range = otsu->ranges[item];
        if (range.least < range.greatest && range.greatest - range.least > last_bin)
            last_bin = range.greatest - range.least;
    }
    uint32_t counters = image->count / 4 > AMPLE_COUNTERS ? image->count / 4 : AMPLE_COUNTERS;
    if (last_bin < counters / image->items)
        choose_by_counting(otsu, (uint32_t)last_bin + 1);
    else
        choose_by_sorting(otsu);
    arena_free(otsu->task->arena, otsu->bins);
}

// A luma's key is a thousand times its value. As a `threshold`, this gives that key again.
static double luma_of(uint64_t key)
{
    double luma = (double)key / 1000;
    return luma * 1000 < (double)key ? nextafter(luma, INFINITY) : luma;
}

static void report_thresholds(const struct otsu *otsu)
{
    struct task *task = otsu->task;
    bool colour = task->job->raster->colour, batch = task->job->batch;
    enum dtype dtype = colour ? DTYPE_FLOAT64 : otsu->dtype;
    void *values = task_scratch(task, task->image.items, dtypes[dtype].size);
    for (size_t item = 0; values && item < task->image.items; item++) {
        if (colour)
            ((double *)values)[item] = luma_of(otsu->thresholds[item]);
        else
            key_store(dtype, otsu->thresholds[item], values, item);
    }
    result_add_array(task->result, batch ? "thresholds" : "threshold", ARRAY_SUMMARY, dtype, values,
                     task->image.items, 0)
        ->rank = batch;
}

static void replace_by_mask(struct task *task, const uint64_t *thresholds)
{
    const struct device_image *image = &task->image;
    uint64_t words = divide_up(image->count, 32);
    struct gpu_kernel apply = {
        .name = "apply_thresholds", .shader = &shader_otsu_mask, .constants = {image->format}};
    struct threshold_args args = {
        .source = image->source,
        .thresholds = gpu_upload(task->run, thresholds, image->items * sizeof *thresholds),
        .mask = gpu_alloc_words(task->run, words),
        .count = image->count,
        .item_size = pixels_per_item(image),
        .invert = task->job->rule.invert};
    gpu_dispatch(task->run, &apply, &args, words * MASK_SHARERS);
    task->image = image_of_mask(image, args.mask);
}

const uint64_t *task_apply_otsu(struct task *task)
{
    if (!task->job->measure.otsu)
        return NULL;
    enum dtype dtype = task->job->raster->dtype;
    struct otsu otsu = {.task = task,
                        .dtype = dtype == DTYPE_BOOL ? DTYPE_UINT8 : dtype,
                        .is_float = dtypes[dtype].kind == 'f',
                        .ranges = task_find_ranges(task, &task->image),
                        .thresholds = task_scratch(task, task->image.items, sizeof(uint64_t))};
    if (!otsu.ranges || !otsu.thresholds)
        return NULL;
    if (task->image.items > 0)
        choose_thresholds(&otsu);
    report_thresholds(&otsu);
    replace_by_mask(task, otsu.thresholds);
    return otsu.thresholds;
}
